// How many innermost iterations a nest takes, as a formula in the entries of
// its operands and the sizes of its indices. Entries count as evenly spread.
#pragma once

#include "passes/plan/Counts.h"
#include "passes/support/Statement.h"

namespace halley {

/// One term of the formula: `nnz(A) * nnz(B) / size(k) * size(r)`.
struct Steps {
  /// The accesses whose entries are walked, each beneath so many of its levels.
  llvm::SmallVector<std::pair<Term, unsigned>> walks;
  /// The indices whose whole ranges are.
  llvm::SmallVector<Index> ranges;

  std::string describe() const;
  mlir::Value emit(Counts &count) const;
};

/// The level of `access` at which a loop over `index` can start to walk it.
std::optional<unsigned> levelToWalk(Term access, Index index,
                                    const Indices &outer);

/// A term for each innermost loop, and for each side of a union that drives it.
llvm::SmallVector<Steps> stepsOf(const Statement &nest);

} // namespace halley
