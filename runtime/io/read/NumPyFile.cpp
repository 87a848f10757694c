// NumPy's arrays, and the archives of `scipy.sparse.save_npz`.

#include "runtime/context/Copy.h"
#include "runtime/io/Text.h"
#include "runtime/io/Values.h"
#include "runtime/io/numpy/Zip.h"
#include "runtime/io/read/Collisions.h"
#include "runtime/io/read/Finish.h"
#include "runtime/io/read/Readers.h"
#include "runtime/operations/Permute.h"

namespace halley::runtime {
namespace {

std::size_t readFully(TextSource &text, std::span<char> room) {
  std::size_t filled = 0;
  // zlib counts in 32 bits.
  for (std::size_t got = 1; got > 0 && filled < room.size(); filled += got)
    got = text.read(room.subspan(
        filled, std::min<std::size_t>(room.size() - filled, INT32_MAX)));
  if (const auto &failure = text.getBytes().getFailure())
    throw FileError{0, *failure};
  return filled;
}

/// For a file whose length is not known.
std::pair<Buffer, int64_t> readWhole(Context &context, TextSource &text) {
  Buffer buffer;
  for (int64_t filled = 0, room = 1 << 16;; room *= 2) {
    Buffer larger = context.allocate(room, 1);
    std::copy_n(buffer.as<char>(), filled, larger.as<char>());
    buffer = larger;
    filled += int64_t(readFully(
        text, {buffer.as<char>() + filled, std::size_t(room - filled)}));
    if (filled < room)
      return {buffer, filled};
  }
}

class NumPyReader {
public:
  NumPyReader(Context &context, const TensorType &type, Triangle triangle)
      : context(context),
        request{{.coordinateColumns = type.rank}, type, triangle} {}

  /// As in a Matrix Market array file, zeros are no entries.
  TensorRef readArray(const Npy &array) {
    setSizes(array.shape);
    const TensorType &type = request.type;
    Buffer buffer = array.numbers(context, type.element);
    Words values{buffer.data(), type.element.bytes};
    Coordinates strides = array.strides();
    if (isDense(type) && request.triangle == Triangle::All)
      return denseTensorOf(context, type, request.header.sizes.data(), strides,
                           buffer);
    Listing listing(context, request.entryType(), 0);
    for (int64_t at = 0; at < array.count; ++at) {
      if (isZero(type.element, values.load(at)))
        continue;
      Coordinates byLevel{};
      for (int level = 0; level < type.rank; ++level)
        byLevel[level] = at / strides[type.dimensions[level]] %
                         array.shape[type.dimensions[level]];
      listing.makeRoom(1);
      listing.entries.append(byLevel.data(), values.load(at));
    }
    return finish(std::move(listing));
  }

  TensorRef readArchive(ZipPlace archive) {
    members = unzipArrays(context, archive);
    if (members.empty())
      throw FileError{0, "this zip archive has no NumPy array; unpack it, or "
                         "save a spreadsheet as CSV"};
    if (members.size() == 1)
      return readArray(members.begin()->second);
    if (!members.contains("format"))
      throw FileError{
          0, "the archive has " + std::to_string(members.size()) +
                 " arrays, and is no sparse matrix; save one to a file"};
    std::string format(member("format", 0).data);
    std::erase(format, '\0');
    if (format != "csr" && format != "csc" && format != "coo")
      throw FileError{0, "the sparse format is " + quote(format) +
                             "; save it after .tocsr()"};
    setSizes(wholeNumbers(member("shape", 1)));
    const Npy &data = member("data", 1);
    Buffer values = data.numbers(context, request.type.element);
    if (TensorRef same = format == "coo"
                             ? nullptr
                             : adoptCompressed(format == "csr" ? 0 : 1, values))
      return same;
    Listing listing(context, request.entryType(), data.count);
    listing.makeRoom(data.count);
    EntryChunk &entries = listing.entries;
    entries.count = data.count;
    if (format == "coo")
      listCoordinates(entries);
    else
      listCompressed(entries,
                     /*minor=*/format == "csr" ? request.type.rank - 1 : 0);
    copyWords(entries.values, {values.data(), entries.values.bytes},
              entries.count);
    values = {};
    members.clear();
    return finish(std::move(listing));
  }

private:
  const Npy &member(const std::string &name, int rank) const {
    auto found = members.find(name);
    if (found == members.end())
      throw FileError{0, "the sparse matrix lacks its array '" + name + "'"};
    const Npy &array = found->second;
    if (std::ssize(array.shape) != rank)
      throw FileError{0, "the array '" + name + "' must have rank " +
                             std::to_string(rank)};
    return array;
  }

  static std::vector<int64_t> wholeNumbers(const Npy &array) {
    std::vector<int64_t> numbers(array.count);
    array.copy(0, 1, array.count, elementOf<int64_t>, numbers.data());
    return numbers;
  }

  void setSizes(const std::vector<int64_t> &shape) {
    if (std::ssize(shape) != request.type.rank)
      throw FileError{0, explainRanks(std::ssize(shape), request.type.rank)};
    std::ranges::copy(shape, request.header.sizes.begin());
    for (int64_t size : shape) {
      if (size < 0)
        throw FileError{0, "the size " + std::to_string(size) + " is negative"};
      checkSize(request, size, 0);
    }
  }

  /// The file's arrays as they are, if they make a valid tensor of the wanted
  /// format; else null.
  TensorRef adoptCompressed(int major, const Buffer &values) const {
    const TensorType &type = request.type;
    const Npy &pos = member("indptr", 1), &crd = member("indices", 1);
    const Columns &sizes = request.header.sizes;
    if (!type.isCompressedMatrix() ||
        std::cmp_not_equal(type.dimensions[0], major) ||
        request.triangle != Triangle::All || pos.count - 1 != sizes[major] ||
        crd.count != member("data", 1).count)
      return nullptr;
    checkIndexWidth(type, crd.count, "an entry count");
    Element index = type.indexElement();
    TensorRef tensor = Tensor::make(type, sizes.data());
    tensor->setPos(1, pos.numbers(context, index), pos.count);
    tensor->setCrd(1, crd.numbers(context, index), crd.count);
    tensor->setValues(values, crd.count);
    std::atomic<bool> isValid = true;
    visitIndex(index.bytes, [&]<class Index>() {
      std::span bounds(tensor->posBuffer(1).as<Index>(), pos.count);
      const Index *columns = tensor->crdBuffer(1).as<Index>();
      isValid = bounds.front() == 0 && bounds.back() == Index(crd.count) &&
                std::ranges::is_sorted(bounds);
      context.forEachRange(
          isValid ? sizes[major] : 0, 1 + double(crd.count) / double(pos.count),
          [&](Range rows) {
            for (int64_t row = rows.begin; row < rows.end; ++row) {
              std::span fibre(columns + bounds[row], columns + bounds[row + 1]);
              if (std::ranges::adjacent_find(fibre, std::greater_equal()) !=
                      fibre.end() ||
                  (!fibre.empty() && fibre.back() >= Index(sizes[1 - major])))
                isValid = false;
            }
          });
    });
    return isValid ? std::move(tensor) : nullptr;
  }

  Indices crdOf(const EntryChunk &entries, int dimension) const {
    const auto *dimensions = request.type.dimensions.data();
    return entries
        .crd[std::find(dimensions, dimensions + entries.rank, dimension) -
             dimensions];
  }

  /// From the last dimension of `array`, and its row `row` if it has two.
  void copyCoordinates(const Npy &array, int row, EntryChunk &entries,
                       int dimension) const {
    if (array.shape.back() < entries.count)
      throw FileError{0, "there are fewer coordinates than values"};
    Coordinates strides = array.strides();
    int64_t step = strides[array.shape.size() - 1],
            size = request.header.sizes[dimension];
    Indices crd = crdOf(entries, dimension);
    context.forEachRange(entries.count, 1, [&](Range range) {
      std::array<int64_t, 1024> numbers;
      for (int64_t first = range.begin; first < range.end;
           first += std::ssize(numbers)) {
        int64_t length = std::min(range.end - first, std::ssize(numbers));
        array.copy(row * strides[0] + first * step, step, length,
                   elementOf<int64_t>, numbers.data());
        for (int64_t at = 0; at < length; ++at) {
          if (numbers[at] < 0 || numbers[at] >= size)
            throw FileError{0, "entry " + std::to_string(first + at) +
                                   " has the coordinate " +
                                   std::to_string(numbers[at]) +
                                   ", but the size is " + std::to_string(size)};
          crd.set(first + at, numbers[at]);
        }
      }
    });
  }

  void listCoordinates(EntryChunk &entries) const {
    bool isJoined = members.contains("coords");
    for (int dimension = 0; dimension < entries.rank; ++dimension) {
      const Npy &array = isJoined ? member("coords", 2)
                                  : member(dimension == 0 ? "row" : "col", 1);
      if ((isJoined ? array.shape[0] : 2) != entries.rank ||
          array.shape.back() != entries.count)
        throw FileError{
            0, "the coordinates do not match the shape and the values"};
      copyCoordinates(array, isJoined ? dimension : 0, entries, dimension);
    }
  }

  /// `minor` is the dimension whose coordinates are stored. A vector is one
  /// row.
  void listCompressed(EntryChunk &entries, int minor) const {
    std::vector<int64_t> pos = wholeNumbers(member("indptr", 1));
    int64_t fibres =
        entries.rank == 1 ? 1 : request.header.sizes[minor == 0 ? 1 : 0];
    if (entries.rank > 2 || std::ssize(pos) - 1 != fibres || pos[0] != 0 ||
        pos.back() > entries.count || !std::ranges::is_sorted(pos))
      throw FileError{0, "'indptr' does not match the shape and the values"};
    entries.count = pos.back();
    copyCoordinates(member("indices", 1), 0, entries, minor);
    if (entries.rank == 1)
      return;
    Indices crd = crdOf(entries, 1 - minor);
    context.forEachRange(
        fibres, 1 + double(entries.count) / double(fibres + 1),
        [&](Range range) {
          for (int64_t fibre = range.begin; fibre < range.end; ++fibre)
            for (int64_t at = pos[fibre]; at < pos[fibre + 1]; ++at)
              crd.set(at, fibre);
        });
  }

  TensorRef finish(Listing listing) const {
    EntryChunk &entries = listing.entries;
    if (request.triangle != Triangle::All) {
      Indices rows = crdOf(entries, 0), columns = crdOf(entries, 1);
      for (int64_t at = 0, count = std::exchange(entries.count, 0); at < count;
           ++at)
        if (contains(request.triangle, rows[at], columns[at]))
          entries.append(
              std::array{entries.crd[0][at], entries.crd[1][at]}.data(),
              entries.values.load(at));
    }
    if (auto collision = findOverflowingSum(context, request, entries))
      throw FileError{0, collision->cause};
    return finishTensor(context, request, std::move(listing));
  }

  Context &context;
  Request request;
  std::map<std::string, Npy> members;
};

} // namespace

TensorRef readNumPyFile(Context &context, const TensorType &type,
                        Triangle triangle, TextSource &text) {
  NumPyReader reader(context, type, triangle);
  bool isZip = text.startsWith(zipMagic);
  const ByteSource &source = text.getBytes();
  if (std::optional<int64_t> length = source.getLength())
    return isZip ? reader.readArchive(
                       {.path = source.getPath().c_str(), .length = *length})
                 : reader.readArray(Npy::read(
                       context,
                       [&](std::span<char> room) {
                         return readFully(text, room);
                       },
                       *length));
  auto [buffer, length] = readWhole(context, text);
  if (isZip)
    return reader.readArchive({.bytes = buffer.as<char>(), .length = length});
  std::string_view rest(buffer.as<char>(), length);
  auto take = [&](std::span<char> room) {
    std::size_t given = rest.copy(room.data(), room.size());
    rest.remove_prefix(given);
    return given;
  };
  return reader.readArray(Npy::read(context, take, length));
}

} // namespace halley::runtime
