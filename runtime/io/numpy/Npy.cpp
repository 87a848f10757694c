#include "runtime/io/numpy/Npy.h"

#include "runtime/io/FileError.h"
#include "runtime/io/Text.h"
#include "runtime/support/Message.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>

namespace halley::runtime {

static_assert(std::endian::native == std::endian::little);

[[noreturn]] static void refuseHeader() {
  throw FileError{0, "the header of the .npy data is damaged or cut short"};
}

/// The header is a Python dictionary. Returns it from a key's value on.
static std::string_view valueOf(std::string_view header, const char *key) {
  std::size_t at = header.find(key);
  if (at != std::string_view::npos)
    at = header.find_first_not_of("'\": ", at + std::strlen(key));
  if (at == std::string_view::npos)
    refuseHeader();
  return header.substr(at);
}

static std::vector<int64_t> parseShape(std::string_view text) {
  if (!text.starts_with('(') || text.find(')') == std::string_view::npos)
    refuseHeader();
  std::vector<int64_t> shape;
  // Python 2 wrote an L after a number.
  for (std::size_t at = text.find_first_not_of(' ', 1); text[at] != ')';) {
    auto [end, error] =
        std::from_chars(&text[at], text.end(), shape.emplace_back());
    if (error != std::errc() || shape.back() < 0)
      refuseHeader();
    at = text.find_first_not_of("L, ", end - text.begin());
  }
  return shape;
}

int64_t Npy::parseHeader(std::string_view header) {
  type = valueOf(header, "descr");
  if (type.starts_with('['))
    throw FileError{0, "the array has named fields; save each as an array"};
  type = type.substr(0, type.find_first_of("'\""));
  if (type.size() > 1 && type[1] == 'O')
    throw FileError{0,
                    "the array holds pickled Python objects, which are never "
                    "loaded; save numbers, or a sparse matrix by save_npz"};
  isByColumns = valueOf(header, "fortran_order").starts_with("True");
  shape = parseShape(valueOf(header, "shape"));

  int itemBytes = 0;
  if (type.size() < 3 ||
      std::from_chars(&type[2], type.data() + type.size(), itemBytes).ec !=
          std::errc() ||
      itemBytes < 1)
    refuseHeader();
  for (int64_t size : shape)
    count = saturatingProduct(count, size);
  return saturatingProduct(count,
                           (type[1] == 'U' ? 4 : 1) * int64_t{itemBytes});
}

Npy Npy::read(Context &context, ByteReader reader, int64_t length) {
  auto take = [&](std::size_t bytes) {
    constexpr std::size_t longestHeader = 1 << 16;
    std::string text(std::min(bytes, longestHeader), '\0');
    if (reader(text) != bytes)
      refuseHeader();
    length -= int64_t(bytes);
    return text;
  };
  std::string start = take(npyMagic.size() + 2);
  if (!start.starts_with(npyMagic))
    refuseHeader();
  std::size_t headerBytes = 0;
  std::ranges::copy(take(start[npyMagic.size()] == 1 ? 2 : 4),
                    reinterpret_cast<char *>(&headerBytes));
  Npy array;
  int64_t needed = array.parseHeader(take(headerBytes));
  if (needed == length) {
    array.buffer = context.allocate(needed, 1);
    array.data = {array.buffer.as<char>(), std::size_t(needed)};
    length = int64_t(reader({array.buffer.as<char>(), array.data.size()}));
    // An archive checks its sum only when it is asked for more than there is.
    length += int64_t(reader(start));
  }
  if (needed != length)
    throw FileError{0, "the header describes " + formatBytes(double(needed)) +
                           " of data, but the file is " +
                           (needed > length
                                ? "truncated"
                                : "longer, as if it held several arrays")};
  return array;
}

Buffer Npy::numbers(Context &context, Element element) const {
  if (type == typeOf(element))
    return buffer;
  // The type is refused even if there is no number.
  copy(0, 1, 0, element, nullptr);
  Buffer converted = context.allocate(count, element.bytes);
  context.forEachRange(count, 1, [&](Range range) {
    copy(range.begin, 1, range.size(), element,
         converted.as<char>() + range.begin * element.bytes);
  });
  return converted;
}

std::string Npy::typeOf(Element element) {
  return std::string{'<', traitsOf(element).dtype[0]} +
         std::to_string(element.bytes);
}

std::string Npy::headerOf(std::string_view type,
                          std::span<const int64_t> shape) {
  constexpr std::size_t alignment = 64, leadBytes = 10;
  std::string text = "{'descr': '" + std::string(type) +
                     "', 'fortran_order': False, 'shape': (" +
                     join(shape, ", ") + (shape.size() == 1 ? ",), }" : "), }");
  text.append(alignment - 1 - (leadBytes + text.size()) % alignment, ' ')
      .append("\n");
  return std::string(npyMagic) +
         std::string{1, 0, char(text.size() % 256), char(text.size() / 256)} +
         text;
}

Coordinates Npy::strides() const {
  Coordinates strides{};
  for (int64_t step = 0, stride = 1, rank = std::ssize(shape); step < rank;
       ++step) {
    int64_t dimension = isByColumns ? step : rank - 1 - step;
    strides[dimension] = stride;
    stride = saturatingProduct(stride, shape[dimension]);
  }
  return strides;
}

template <class T, class Given> static T exactly(Given given) {
  if constexpr (std::is_integral_v<T> && !std::is_same_v<T, Given>) {
    auto fits = [&]<class Whole>(Whole) {
      if constexpr (std::is_integral_v<Given>)
        return std::in_range<Whole>(given);
      else
        return double(given) == std::trunc(double(given)) &&
               double(given) >= double(std::numeric_limits<Whole>::min()) &&
               double(given) < -double(std::numeric_limits<Whole>::min());
    };
    if (!fits(T{})) {
      std::string number;
      appendNumber(number, elementOf<double>, toBits(double(given)), 17);
      throw FileError{0, explainUnheld(elementOf<T>, number, fits(int64_t{}))};
    }
  }
  return T(given);
}

template <class T> static T load(const char *from, bool isSwapped) {
  constexpr std::size_t partBytes = sizeof(PartOf<T>);
  std::array<char, sizeof(T)> bytes;
  std::memcpy(&bytes, from, sizeof bytes);
  for (std::size_t at = 0; isSwapped && at < sizeof(T); at += partBytes)
    std::ranges::reverse(std::span(bytes).subspan(at, partBytes));
  return std::bit_cast<T>(bytes);
}

void Npy::copy(int64_t first, int64_t step, int64_t length, Element element,
               void *to) const {
  auto copyAs = [&]<class Given>(std::string_view name, Given) {
    if (std::string_view(type).substr(1) != name)
      return false;
    if (ComplexNumber<Given> && !isComplex(element))
      throw FileError{0, explainComplex(element)};
    visitElement(element, [&, isSwapped = type[0] == '>']<class T>() {
      if constexpr (ComplexNumber<T> || !ComplexNumber<Given>)
        for (int64_t at = 0; at < length; ++at)
          static_cast<T *>(to)[at] = exactly<T>(load<Given>(
              &data[(first + at * step) * sizeof(Given)], isSwapped));
    });
    return true;
  };
  if (!(copyAs("f8", 0.0) || copyAs("f4", 0.0F) || copyAs("f2", _Float16{}) ||
        copyAs("i8", int64_t{}) || copyAs("i4", int32_t{}) ||
        copyAs("i2", int16_t{}) || copyAs("i1", int8_t{}) ||
        copyAs("u8", uint64_t{}) || copyAs("u4", uint32_t{}) ||
        copyAs("u2", uint16_t{}) || copyAs("u1", uint8_t{}) ||
        copyAs("b1", uint8_t{}) || copyAs("c16", ComplexDouble{}) ||
        copyAs("c8", ComplexFloat{})))
    throw FileError{0, "the array's type is " + quote(type) +
                           "; save booleans, integers, or reals of up to 64 "
                           "bits, or complex numbers of two such reals"};
}

} // namespace halley::runtime
