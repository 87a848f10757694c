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
#include "runtime/ranks/Layouts.h"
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

/// What a header must know of the entries, in all blocks.
struct Survey {
  int64_t entries = 0, nonzeros = 0;
  /// One past the largest coordinate on a line, by dimension.
  Coordinates reach{};
};

Survey surveyOf(Context &context, const Tensor &tensor) {
  Survey own{.entries = tensor.entryCount()};
  Coordinates reach{}, shift{rowsOf(context, tensor).begin};
  bool skipsZeros = isDense(tensor.type);
  forEachEntry(
      tensor, {0, own.entries}, [&](const int64_t *byLevel, int64_t position) {
        bool isNonzero =
            !isZero(tensor.type.element, tensor.valueWords().load(position));
        own.nonzeros += isNonzero;
        if (skipsZeros && !isNonzero)
          return;
        for (int level = 0; level < tensor.rank(); ++level)
          reach[level] =
              std::max(reach[level], byLevel[level] + shift[level] + 1);
      });
  own.reach = toDimensions(tensor.type, reach.data());
  if (!tensor.wholeSize)
    return own;
  Survey all;
  for (const Survey &part : Group::of(context).gather(own)) {
    all.entries += part.entries;
    all.nonzeros += part.nonzeros;
    std::ranges::transform(all.reach, part.reach, all.reach.begin(),
                           std::ranges::max);
  }
  return all;
}

/// SciPy crashes on an array file with no rows.
bool isArrayFile(const Tensor &tensor, FileName name) {
  return name.kind == FileName::Market && isDense(tensor.type) &&
         wholeSizesOf(tensor)[0] > 0;
}

/// Whether a reader would find them from the entries alone. A lone entry of 0
/// would pass for COMET's header.
bool showsItsSizes(Context &context, const Tensor &tensor, FileName name) {
  Coordinates sizes = wholeSizesOf(tensor);
  if (name.kind == FileName::Table)
    return std::count(sizes.begin(), sizes.begin() + tensor.rank(), 0) == 0;
  Survey survey = surveyOf(context, tensor);
  return survey.reach == sizes && (survey.entries > 1 || survey.nonzeros > 0);
}

std::string formatHeader(Context &context, const Tensor &tensor,
                         FileName name) {
  Coordinates whole = wholeSizesOf(tensor);
  std::string sizes = join(std::span(whole).first(tensor.rank()), " ");
  if (name.kind != FileName::Market)
    return showsItsSizes(context, tensor, name)
               ? ""
               : std::string(sizesComment) + " " + sizes + "\n";
  // SciPy and others know only matrices, so a vector goes out as n x 1. A dense
  // one that is no array has no entries.
  if (tensor.rank() == 1)
    sizes += " 1";
  bool isArray = isArrayFile(tensor, name);
  int64_t count = tensor.entryCount();
  if (!isArray)
    sizes +=
        " " + std::to_string(tensor.wholeSize ? Group::of(context).sum(count)
                                              : count);
  Element element = tensor.type.element;
  return std::string("%%MatrixMarket matrix ") +
         (isArray ? "array " : "coordinate ") +
         (isInteger(element)   ? "integer"
          : isComplex(element) ? "complex"
                               : "real") +
         " general\n" + sizes + "\n";
}

/// Writes the lines of a tensor, or of a block whose first coordinate is
/// `first`.
class Writer {
public:
  Writer(const Tensor &tensor, int64_t first, FileName name, bool isArray)
      : tensor(tensor), first(first), name(name), element(tensor.type.element),
        values(tensor.valueWords()), isArray(isArray),
        skipsZeros(isDense(tensor.type)),
        columns(name.kind == FileName::Market ? 2 : tensor.rank()) {}

  void write(Context &context, std::string_view header,
             AtomicFile &file) const {
    int64_t count = tensor.entryCount(), taken = 0;
    std::vector<Piece> pieces(
        countSlots(context.threadsFor(double(fieldBytes) * count)));
    file.write(encode(header, pieces[0]));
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
                   coordinates[tensor.type.dimensions[0]] += first;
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
                : isArray ? putArrayLines(begin, piece.entries)
                          : putCoordinateLines(begin, piece.entries);
    piece.bytes = encode({begin, end}, piece);
  }

  std::string_view encode(std::string_view text, Piece &piece) const {
    return name.isGzip && !text.empty() ? compressMember(text, piece.compressed)
                                        : text;
  }

  const Tensor &tensor;
  int64_t first;
  FileName name;
  Element element;
  Words values;
  bool isArray, skipsZeros;
  int columns;
};

/// Blocks go out one after another. So a table's must be rows, and an array
/// file's columns.
TensorRef inFileOrder(Context &context, const Tensor &tensor, FileName name) {
  TensorType type = tensor.type;
  bool isArray = isArrayFile(tensor, name);
  if (!tensor.wholeSize || type.rank != 2 ||
      (!isArray && name.kind != FileName::Table) ||
      type.dimensions[0] == int(isArray))
    return tensor.share();
  std::swap(type.dimensions[0], type.dimensions[1]);
  return redistribute(context, tensor, type, Coordinates{0, 1}.data());
}

/// `file` is null on the ranks after the first.
void writeTensor(Context &context, const Tensor &tensor, FileName name,
                 AtomicFile *file) {
  if (name.kind == FileName::Npy || name.kind == FileName::Npz) {
    TensorRef whole = wholeOf(context, tensor);
    if (file)
      (name.kind == FileName::Npy ? saveNpy : saveNpz)(context, *whole, *file);
    return;
  }
  std::string header = formatHeader(context, tensor, name);
  forEachBlock(context, *inFileOrder(context, tensor, name),
               [&](const Tensor &block, int64_t first) {
                 Writer(block, first, name, isArrayFile(tensor, name))
                     .write(context, std::exchange(header, {}), *file);
               });
}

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
    auto file =
        context.isFirstRank() ? std::make_unique<AtomicFile>(path) : nullptr;
    writeTensor(context, tensor, name, file.get());
    if (file)
      file->commit();
    ++context.writeCounts[path];
  } catch (const FileError &error) {
    throw Fault{"cannot write '" + path + "': " + error.cause};
  }
}
