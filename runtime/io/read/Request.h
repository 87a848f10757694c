// What a `read` asks of a file whose header is known.
#pragma once

#include "runtime/io/read/Header.h"
#include "runtime/support/Complex.h"
#include "runtime/tensor/Tensor.h"

namespace halley::runtime {

/// Numbered as read's second argument.
enum class Triangle { All = 1, StrictlyLower, Lower, StrictlyUpper, Upper };

inline bool contains(Triangle triangle, int64_t row, int64_t column) {
  switch (triangle) {
  case Triangle::All:
    return true;
  case Triangle::StrictlyLower:
    return row > column;
  case Triangle::Lower:
    return row >= column;
  case Triangle::StrictlyUpper:
    return row < column;
  case Triangle::Upper:
    return row <= column;
  }
  __builtin_unreachable();
}

struct Request {
  Header header;
  TensorType type;
  Triangle triangle;
  /// Whether each rank reads a share of the lines, and keeps a block.
  bool isShared = false;

  bool isMirrored() const { return header.symmetry != Symmetry::General; }

  /// The triangle to keep as the lines are read. A symmetric file's entry
  /// that lies outside may yet have its mirror image inside.
  Triangle listedTriangle() const {
    return isMirrored() ? Triangle::All : triangle;
  }

  int columnOf(int level) const {
    return header.columns[type.dimensions[level]];
  }

  /// The coordinates of a value in an array file or a table.
  std::array<int64_t, 2> byLevel(int64_t row, int64_t column) const {
    return {columnOf(0) ? column : row, columnOf(1) ? column : row};
  }

  /// The type for chunks of entries. A dense tensor is not bound by its index
  /// width, so its entries may need wider coordinates.
  TensorType entryType() const {
    TensorType widened = type;
    for (int level = 0; level < type.rank && isDense(type); ++level) {
      int64_t size = header.sizes[columnOf(level)];
      widened.wideIndices |= size == unknownSize || size > INT32_MAX;
    }
    return widened;
  }

  /// The same for what the lines hold: in an array file, no coordinates.
  TensorType lineType() const {
    return header.isArray() ? TensorType{.element = type.element} : entryType();
  }

  /// The value of an entry's mirror image.
  Bits mirror(Bits value) const {
    if (header.symmetry == Symmetry::Symmetric)
      return value;
    return visitElement(type.element, [&]<class T>() {
      T number = fromBits<T>(value);
      return toBits<T>(header.symmetry == Symmetry::Skew ? T(0) - number
                                                         : conjugate(number));
    });
  }
};

} // namespace halley::runtime
