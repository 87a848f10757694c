// `read_table`: rows of values.

#include "runtime/context/Copy.h"
#include "runtime/io/Text.h"
#include "runtime/io/read/Body.h"
#include "runtime/io/read/Cells.h"
#include "runtime/io/read/Listing.h"
#include "runtime/io/read/Readers.h"
#include "runtime/operations/Permute.h"

namespace halley::runtime {

TensorRef readTableFile(Context &context, const TensorType &type,
                        const Header &stated, TextSource &text) {
  int64_t columns = Cells::detect(text, /*isTable=*/true).count;
  Request request{
      {.moreValues = std::max<int64_t>(columns - 1, 0)}, type, Triangle::All};
  Listing listing(context, request.lineType(), expectCount(request, text));
  int64_t rows =
      readBody(context, request, text, [&](const Block &block, int64_t) {
        listing.append(block.entries);
      }).dataLineCount;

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
  return denseTensorOf(
      context, type, sizes.data(), {type.rank == 1 ? 1 : sizes[1], 1},
      copyOf(context, listing.entries.values, listing.entries.count));
}

} // namespace halley::runtime
