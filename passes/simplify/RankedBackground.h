// The MAX or MIN of a background b[j], over the j that a row of its support
// lacks. Rank b once, best first. If a row holds ranks 0 to m - 1 but not m,
// its answer is the j of rank m. Those m entries are the ones whose rank within
// the row is the same as their rank in b.
#pragma once

#include "passes/simplify/Background.h"

namespace halley {

class RankedBackground {
public:
  /// The background must have `index` and no other. As for ARGMAX, a NaN is
  /// best, and the lowest coordinate wins a tie.
  RankedBackground(mlir::OpBuilder &builder, const Statement &user,
                   TermPool &pool, ta::Operator extreme, Index index,
                   const Background &background);

  /// `term`, which has that index alone, at the best coordinate that each row
  /// lacks. Absent for a full row.
  Term atBest(Term term);

private:
  Term store(Term term);
  Term ascendingRanks(Term term, llvm::ArrayRef<Index> levels,
                      ta::LevelKind kind);

  mlir::OpBuilder &builder;
  const Statement &user;
  TermPool &pool;
  Index index;
  mlir::StringAttr label;
  /// Of each coordinate, and of the best one that each row lacks.
  Term rank, lacking;
};

} // namespace halley
