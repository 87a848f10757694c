// A matrix, or a batch of them, in a form that solves quickly.
#pragma once

#include "runtime/factor/Stack.h"
#include "runtime/memory/Cache.h"

namespace halley::runtime {

struct Solver : Cache::Item {
  /// Sets `x`, which is not empty. The sizes agree with the matrix's.
  virtual void solve(Context &context, const Stack &b,
                     const Stack &x) const = 0;
};

/// Both fault if a matrix is singular. None is empty or wide. The solver
/// refers to none of its arrays.
std::shared_ptr<Solver> denseSolver(Context &context, const Stack &a,
                                    Element element);
/// `a` is square.
std::shared_ptr<Solver> sparseSolver(Context &context, const Tensor &a,
                                     Element element);

/// A pivot counts as 0 if it is within this many roundings of it.
inline constexpr int roundingsOfZero = 8;

inline std::string singularAt(int64_t column) {
  return "is singular: column " + std::to_string(column) +
         " is 0, or a combination of others";
}

/// Copies some columns of `b[item]`, or faults.
template <class T>
void copyRightSide(const Stack &b, int64_t item, Range columns, T *to) {
  if (!copyIn(b[item].block({0, b.rows}, columns), b.tensor.type.element, to))
    b.refuse("solve", item, notFinite, "right side");
}

} // namespace halley::runtime
