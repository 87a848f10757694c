// Sparse LU factors from SuperLU, which is loaded when it is first needed.
#pragma once

#include "runtime/context/Context.h"

namespace halley::runtime {

/// A square matrix by columns. Each begins with its diagonal entry, even if
/// that is 0: SuperLU strays out of its arrays if a column has no entry left to
/// choose. The rest are in any order.
struct Columns {
  int size;
  /// Of `int`, `int`, and `double` or its complex.
  Buffer pos, rows, values;
};

/// Use it only where OpenBLAS may be called.
class SuperLu {
public:
  SuperLu(const Columns &matrix, Element element);
  ~SuperLu();

  /// Each step's column of the matrix, and its pivot's magnitude. If one is 0,
  /// the later ones mean nothing, and it cannot solve.
  std::vector<std::pair<int, double>> pivots() const;
  /// In place, for `count` columns. Several threads may call it at once.
  void solve(void *sides, int count) const;

private:
  struct State;
  std::unique_ptr<State> state;
};

} // namespace halley::runtime
