// Matrix Market array files, where a value's place follows from the number of
// values before it.

#include "runtime/io/Values.h"
#include "runtime/io/read/Body.h"
#include "runtime/io/read/Finish.h"
#include "runtime/io/read/Readers.h"

#include <array>

namespace halley::runtime {
namespace {

/// Goes down each column, or as much of it as a symmetric file lists.
class ArrayCursor {
public:
  explicit ArrayCursor(const Header &header)
      : header(header), row(firstRow()) {}

  /// Calls visit(row, column, value) for the next values of the file.
  void walk(const EntryChunk &chunk, auto visit) {
    for (int64_t at = 0; at < chunk.count; ++at) {
      visit(row, column, chunk.values.load(at));
      if (++row == header.sizes[0]) {
        ++column;
        row = firstRow();
      }
    }
  }

  void skip(int64_t count) {
    for (; count > 0 && count >= header.sizes[0] - row; row = firstRow()) {
      count -= header.sizes[0] - row;
      ++column;
    }
    row += count;
  }

private:
  int64_t firstRow() const {
    if (header.symmetry == Symmetry::General)
      return 0;
    return column + (header.symmetry == Symmetry::Skew);
  }

  const Header &header;
  int64_t column = 0, row;
};

} // namespace

/// A sparse tensor keeps only the non-zeros.
static void listValues(const Request &request, ArrayCursor &cursor,
                       const EntryChunk &values, Listing &listing) {
  listing.makeRoom(values.count);
  bool keepsZeros = isDense(request.type);
  cursor.walk(values, [&](int64_t row, int64_t column, Bits value) {
    if ((!keepsZeros && isZero(request.type.element, value)) ||
        !contains(request.listedTriangle(), row, column))
      return;
    listing.entries.append(request.byLevel(row, column).data(), value);
  });
}

static TensorRef readSparse(Context &context, const Request &request,
                            TextSource &text) {
  Listing listing(context, request.entryType(), /*expectedCount=*/0);
  ArrayCursor cursor(request.header);
  readBody(context, request, text, [&](const Block &block, int64_t) {
    listValues(request, cursor, block.entries, listing);
  });
  return finishTensor(context, request, std::move(listing));
}

/// A rank learns its values' places only once all have read theirs.
static TensorRef readShare(Context &context, const Request &request,
                           TextSource &text) {
  Listing values(context, request.lineType(), expectCount(request, text));
  Body body =
      readBody(context, request, text, [&](const Block &block, int64_t) {
        values.append(block.entries);
      });
  ArrayCursor cursor(request.header);
  cursor.skip(body.dataLinesBefore);
  Listing listing(context, request.entryType(), values.entries.count);
  listValues(request, cursor, values.entries, listing);
  values.discard(values.entries.count);
  return finishTensor(context, request, std::move(listing));
}

/// Keeps no coordinates, and makes the tensor only once the file has shown that
/// it has as many values as it claims.
static TensorRef readDense(Context &context, const Request &request,
                           TextSource &text) {
  Listing listing(context, request.lineType(), expectCount(request, text));
  readBody(context, request, text,
           [&](const Block &block, int64_t) { listing.append(block.entries); });

  TensorRef tensor = makeBlank(context, request);
  Coordinates strides = tensor->strides();
  Words values = tensor->valueWords();
  auto store = [&](int64_t i, int64_t j, Bits value) {
    if (contains(request.triangle, i, j))
      values.store(i * strides[0] + j * strides[1], value);
  };
  ArrayCursor(request.header)
      .walk(listing.entries, [&](int64_t row, int64_t column, Bits value) {
        store(row, column, value);
        if (request.isMirrored() && row != column)
          store(column, row, request.mirror(value));
      });
  return tensor;
}

TensorRef readArrayFile(Context &context, const Request &request,
                        TextSource &text) {
  if (request.isShared)
    return readShare(context, request, text);
  return isDense(request.type) ? readDense(context, request, text)
                               : readSparse(context, request, text);
}

} // namespace halley::runtime
