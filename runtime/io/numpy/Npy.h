// NumPy's format for one array. Failures are thrown as FileErrors.
#pragma once

#include "runtime/context/Context.h"

namespace halley::runtime {

inline constexpr std::string_view npyMagic = "\x93NUMPY", zipMagic = "PK\3\4";

/// Fills its argument, unless the bytes end first, and returns how many it
/// gave.
using ByteReader = FunctionRef<std::size_t(std::span<char>)>;

struct Npy {
  /// Reads a .npy file, which claims to have `length` bytes.
  static Npy read(Context &context, ByteReader reader, int64_t length);

  /// All that comes before the values of an array that is stored by rows.
  /// `type` is such as "<f8".
  static std::string headerOf(std::string_view type,
                              std::span<const int64_t> shape);
  static std::string typeOf(Element element);

  /// Converts `length` numbers, `step` apart from `first`. An integer must
  /// come out exact.
  void copy(int64_t first, int64_t step, int64_t length, Element element,
            void *to) const;
  /// All the numbers, which are shared if they have that type.
  Buffer numbers(Context &context, Element element) const;
  /// How far apart the values lie, by dimension.
  Coordinates strides() const;

  /// Such as "<f8": the byte order, the kind and the size.
  std::string type;
  bool isByColumns = false;
  std::vector<int64_t> shape;
  int64_t count = 1;
  Buffer buffer;
  std::string_view data;

private:
  /// Returns how many bytes of data it describes.
  int64_t parseHeader(std::string_view header);
};

} // namespace halley::runtime
