// `write`, and the files of text that it makes, which read back bit for bit.

#include "runtime/FileName.h"
#include "runtime/io/AtomicFile.h"
#include "runtime/io/FileError.h"
#include "runtime/io/Gzip.h"
#include "runtime/io/Paths.h"
#include "runtime/io/Pipeline.h"
#include "runtime/io/Text.h"
#include "runtime/io/Values.h"
#include "runtime/io/write/Save.h"
#include "runtime/tensor/Walk.h"

#include <charconv>

namespace halley::runtime {
namespace {

/// Fixed, so that a gzipped file has the same bytes on any number of threads.
constexpr int64_t entriesPerPiece = 1 << 14;
/// Room for any number and the character after it.
constexpr int fieldBytes = 26;

char *putField(char *at, auto number, char after) {
  at = std::to_chars(at, at + fieldBytes, number).ptr;
  *at = after;
  return at + 1;
}

class Writer {
public:
  Writer(const Tensor &tensor, FileName name)
      : tensor(tensor), name(name), element(tensor.type.element),
        values(tensor.valueWords()), skipsZeros(isDense(tensor.type)),
        columns(name.kind == FileName::Market ? 2 : tensor.rank()) {}

  void write(Context &context, AtomicFile &file) const {
    int64_t count = tensor.entryCount(), taken = 0;
    std::vector<Piece> pieces(
        countSlots(context.threadsFor(double(fieldBytes) * count)));
    file.write(encode(formatHeader(), pieces[0]));
    auto take = [&](int id) {
      pieces[id].entries = {taken, std::min(taken + entriesPerPiece, count)};
      taken = pieces[id].entries.end;
      return !pieces[id].entries.empty();
    };
    auto process = [&](int id) { format(pieces[id]); };
    auto commit = [&](int id) { file.write(pieces[id].bytes); };
    runPipeline(context, pieces.size(), {take, process, commit});
  }

private:
  struct Piece {
    Range entries;
    std::vector<char> text, compressed;
    std::string_view bytes;
  };

  /// SciPy crashes on an array file with no rows.
  bool isArray() const {
    return name.kind == FileName::Market && isDense(tensor.type) &&
           tensor.sizes[0] > 0;
  }

  int64_t countLines() const {
    int64_t count = tensor.entryCount();
    for (int64_t at = 0; skipsZeros && at < tensor.entryCount(); ++at)
      count -= isZero(element, values.load(at));
    return count;
  }

  /// Whether a reader would find them from the entries alone. A lone entry of
  /// 0 would pass for COMET's header.
  bool showsItsSizes() const {
    int64_t count = tensor.entryCount();
    if (name.kind == FileName::Table || count == 0)
      return count > 0;
    Coordinates reach{};
    forEachEntry(tensor, {0, count},
                 [&](const int64_t *byLevel, int64_t position) {
                   if (skipsZeros && isZero(element, values.load(position)))
                     return;
                   for (int level = 0; level < tensor.rank(); ++level)
                     reach[level] = std::max(reach[level], byLevel[level] + 1);
                 });
    return std::equal(tensor.sizes, tensor.sizes + tensor.rank(),
                      toDimensions(tensor.type, reach.data()).begin()) &&
           (count > 1 || !isZero(element, values.load(0)));
  }

  std::string formatHeader() const {
    std::string sizes = join({tensor.sizes, tensor.sizes + tensor.rank()}, " ");
    if (name.kind != FileName::Market)
      return showsItsSizes() ? ""
                             : std::string(sizesComment) + " " + sizes + "\n";
    // SciPy and others know only matrices, so a vector goes out as n x 1.
    if (tensor.rank() == 1)
      sizes += " 1";
    if (!isArray())
      sizes += " " + std::to_string(countLines());
    return std::string("%%MatrixMarket matrix ") +
           (isArray() ? "array " : "coordinate ") +
           (isInteger(element)   ? "integer"
            : isComplex(element) ? "complex"
                                 : "real") +
           " general\n" + sizes + "\n";
  }

  /// A float goes out as the double that it equals, so that every reader, of
  /// whichever precision, gets the same number.
  char *putValue(char *at, int64_t position) const {
    if (isInteger(element))
      return putField(at, valueAs<int64_t>(element, values.load(position)),
                      '\n');
    auto number = valueAs<ComplexDouble>(element, values.load(position));
    if (!isComplex(element))
      return putField(at, __real__ number, '\n');
    if (name.kind == FileName::Market)
      return putField(putField(at, __real__ number, ' '), __imag__ number,
                      '\n');
    at = putField(at, __real__ number,
                  std::signbit(__imag__ number) ? '-' : '+');
    at = putField(at, std::abs(__imag__ number), 'j');
    *at = '\n';
    return at + 1;
  }

  /// `entries` count down the columns, whatever the storage order.
  char *putArrayLines(char *at, Range entries) const {
    Coordinates strides = tensor.strides();
    int64_t rows = tensor.sizes[0];
    for (int64_t entry = entries.begin; entry < entries.end; ++entry)
      at = putValue(at, entry % rows * strides[0] + entry / rows * strides[1]);
    return at;
  }

  /// `entries` count along the rows.
  char *putRows(char *at, Range entries) const {
    Coordinates strides = tensor.strides();
    int64_t length = tensor.rank() == 1 ? 1 : tensor.sizes[1];
    for (int64_t entry = entries.begin; entry < entries.end; ++entry) {
      at = putValue(at,
                    entry / length * strides[0] + entry % length * strides[1]);
      if ((entry + 1) % length != 0)
        at[-1] = ',';
    }
    return at;
  }

  char *putCoordinateLines(char *at, Range entries) const {
    forEachEntry(tensor, entries,
                 [&](const int64_t *byLevel, int64_t position) {
                   if (skipsZeros && isZero(element, values.load(position)))
                     return;
                   Coordinates coordinates = toDimensions(tensor.type, byLevel);
                   for (int column = 0; column < columns; ++column)
                     at = putField(at, coordinates[column] + 1, ' ');
                   at = putValue(at, position);
                 });
    return at;
  }

  void format(Piece &piece) const {
    piece.text.resize(piece.entries.size() *
                      (columns + 1 + isComplex(element)) * fieldBytes);
    char *begin = piece.text.data();
    char *end = name.kind == FileName::Table ? putRows(begin, piece.entries)
                : isArray() ? putArrayLines(begin, piece.entries)
                            : putCoordinateLines(begin, piece.entries);
    piece.bytes = encode({begin, end}, piece);
  }

  std::string_view encode(std::string_view text, Piece &piece) const {
    return name.isGzip && !text.empty() ? compressMember(text, piece.compressed)
                                        : text;
  }

  const Tensor &tensor;
  FileName name;
  Element element;
  Words values;
  bool skipsZeros;
  int columns;
};

} // namespace
} // namespace halley::runtime

using namespace halley::runtime;

void halley_write(HalleyContext *opaque, HalleySite site, HalleyTensor *handle,
                  const char *given, int64_t input) {
  Context &context = Context::enter(opaque, site);
  const Tensor &tensor = Tensor::of(handle);
  std::string path = findPath(context, "write(..., ", given, input);
  FileName name = FileName::of(path);
  try {
    if (const char *reason =
            name.explainUnwritable(tensor.rank(), isDense(tensor.type)))
      throw FileError{0, reason};
    AtomicFile file(path);
    if (name.kind == FileName::Npy)
      saveNpy(context, tensor, file);
    else if (name.kind == FileName::Npz)
      saveNpz(context, tensor, file);
    else
      Writer(tensor, name).write(context, file);
    file.commit();
    ++context.writeCounts[path];
  } catch (const FileError &error) {
    throw Fault{"cannot write '" + path + "': " + error.cause};
  }
}
