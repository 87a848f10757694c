// `read_table`: rows of values.

#include "runtime/assembly/Listing.h"
#include "runtime/context/Copy.h"
#include "runtime/io/Text.h"
#include "runtime/io/read/Body.h"
#include "runtime/io/read/Cells.h"
#include "runtime/io/read/Finish.h"
#include "runtime/io/read/Readers.h"
#include "runtime/operations/Permute.h"

namespace halley::runtime {

/// `values` start with the table's value number `first`.
static TensorRef finishShare(Context &context, const Request &request,
                             Listing &values, int64_t first) {
  int64_t count = values.entries.count;
  int64_t length = request.type.rank == 1 ? 1 : request.header.sizes[1];
  Listing listing(context, request.entryType(), count);
  listing.makeRoom(count);
  for (int64_t at = 0; at < count; ++at)
    listing.entries.append(
        request.byLevel((first + at) / length, (first + at) % length).data(),
        values.entries.values.load(at));
  values.discard(count);
  return finishTensor(context, request, std::move(listing));
}

TensorRef readTableFile(Context &context, const TensorType &type,
                        const Header &stated, TextSource &text, bool isShared) {
  int64_t columns = Cells::detect(text, /*isTable=*/true).count;
  Request request{{.moreValues = std::max<int64_t>(columns - 1, 0)},
                  type,
                  Triangle::All,
                  isShared};
  beginBody(context, request, text);
  Listing listing(context, request.lineType(), expectCount(request, text));
  Body body =
      readBody(context, request, text, [&](const Block &block, int64_t) {
        listing.append(block.entries);
      });
  int64_t rows = body.dataLineCount;

  Columns sizes{rows, columns};
  if (type.rank == 1 && rows > 1 && columns > 1)
    throw FileError{0, "the table is " + join({sizes.data(), 2}, " x ") +
                           ", but a vector takes one row or one column"};
  if (type.rank == 1)
    sizes = {rows * columns};
  if (stated.sizesLine && rows == 0 &&
      std::ranges::count(std::span(stated.sizes).first(type.rank), 0) > 0)
    sizes = stated.sizes;
  else if (rows == 0)
    throw FileError{text.getLinesTaken() + 1, "the table has no rows"};
  request.header.sizes = sizes;
  if (isShared)
    return finishShare(context, request, listing,
                       body.dataLinesBefore * columns);
  return denseTensorOf(
      context, type, sizes.data(), {type.rank == 1 ? 1 : sizes[1], 1},
      copyOf(context, listing.entries.values, listing.entries.count));
}

} // namespace halley::runtime
