// Between tensors and LAPACK, which overwrites its matrices and stores them by
// columns.
#pragma once

#include "runtime/blas/Blas.h"
#include "runtime/context/Context.h"
#include "runtime/support/Complex.h"

namespace halley::runtime {

/// A dense tensor as a batch of matrices, which its first `batchRank`
/// dimensions number. A vector is a matrix of one column.
struct Stack {
  Stack(const Tensor &tensor, int batchRank);

  Matrix operator[](int64_t item) const;
  /// Faults: "`function`: the matrix `problem`", or "matrix [2, 0]" of a batch.
  [[noreturn]] void refuse(const char *function, int64_t item,
                           const std::string &problem,
                           const char *noun = "matrix") const;

  /// A tensor with this batch, and then `sizes`.
  TensorRef sibling(Context &context, HalleyType type,
                    std::initializer_list<int64_t> sizes) const;

  const Tensor &tensor;
  int batchRank;
  Coordinates strides;
  int64_t count = 1, rows, columns;
};

/// The part of a matrix that counts. The rest is taken for 0.
enum class Part : std::uint8_t { Whole, Lower, Upper };

constexpr bool isIn(Part part, int64_t row, int64_t column) {
  return part == Part::Whole ||
         (part == Part::Lower ? row >= column : row <= column);
}

inline constexpr const char *notFinite = "has a NaN or an infinity";

/// Returns whether all the numbers are finite.
template <class T>
bool copyIn(const Matrix &from, Element element, T *to,
            Part part = Part::Whole) {
  bool areFinite = true;
  visitElement(element, [&]<class Given>() {
    for (int64_t row = 0; row < from.rows; ++row)
      for (int64_t column = 0; column < from.columns; ++column) {
        Given given =
            from.values
                .as<Given>()[row * from.rowStride + column * from.columnStride];
        T value = isIn(part, row, column) ? castTo<T>(given) : T(0);
        areFinite &= isFinite(value);
        to[row + column * from.rows] = value;
      }
  });
  return areFinite;
}

/// The columns of `from` start `stride` apart.
template <class T>
void copyOut(const T *from, int64_t stride, const Matrix &to, Element element,
             Part part = Part::Whole) {
  visitElement(element, [&]<class Wanted>() {
    for (int64_t row = 0; row < to.rows; ++row)
      for (int64_t column = 0; column < to.columns; ++column)
        to.values.as<Wanted>()[row * to.rowStride + column * to.columnStride] =
            castTo<Wanted>(isIn(part, row, column) ? from[row + column * stride]
                                                   : T(0));
  });
}

} // namespace halley::runtime
