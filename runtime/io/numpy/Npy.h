// NumPy's format for one array. Failures are thrown as FileErrors.
#pragma once

#include "runtime/context/Context.h"

namespace halley::runtime {

inline constexpr std::string_view npyMagic = "\x93NUMPY", zipMagic = "PK\3\4";

/// A view of a .npy file's bytes.
struct Npy {
  explicit Npy(std::string_view bytes);

  /// All that comes before the values of an array that is stored by rows.
  /// `type` is such as "<f8".
  static std::string headerOf(std::string_view type,
                              std::span<const int64_t> shape);
  static std::string typeOf(Element element);

  /// Converts `length` numbers, `step` apart from `first`. An integer must
  /// come out exact.
  void copy(int64_t first, int64_t step, int64_t length, Element element,
            void *to) const;
  /// How far apart the values lie, by dimension.
  Coordinates strides() const;

  /// Such as "<f8": the byte order, the kind and the size.
  std::string_view type;
  bool isByColumns;
  std::vector<int64_t> shape;
  int64_t count = 1;
  std::string_view data;
};

} // namespace halley::runtime
