// Nominal sizes. Planning sees only formats and known sizes, so it pictures a
// large graph with short rows: any plan that is asymptotically worse than
// another then costs orders of magnitude more.
#pragma once

#include "passes/plan/Plan.h"

namespace halley {

/// Whether the loops can follow an access only in the order of its levels.
enum class Order : uint8_t { AsStored, Any };

class Shape {
public:
  explicit Shape(const Statement &statement);

  double size(Index index) const { return extentOf(index).size; }
  double volume(llvm::ArrayRef<Index> indices) const;

  /// Whether the statement already has a dense level of this size. Any other
  /// dimension may dwarf the entries.
  bool isWalkable(Index index) const;
  /// Whether some tensor is sparse in `index`, which keeps vectors off it.
  bool isSparse(Index index) const { return sparseIndices.contains(index); }

  /// How many coordinates of `index` a loop visits for `term`, at one point of
  /// the `bound` indices.
  double fanOut(Term term, Index index, Indices &bound, Order order);

  /// How many entries `term` has over `indices`.
  double entries(Term term, llvm::ArrayRef<Index> indices);

  /// Whether `term` tests for something that data hardly ever has.
  static bool isRare(Term term);

  /// Whether a temporary vector may be dense even if it is not walkable.
  bool hasModestVectors = false;

private:
  struct Extent {
    double size, range;
  };

  const Extent &extentOf(Index index) const;
  double range(Index index) const { return extentOf(index).range; }
  double ofAccess(Term access, Index index, Indices &bound, Order order);
  double ofMatch(Term match, Index index, Indices &bound, Order order);
  double throughReduction(Term reduce, Index index, Indices &bound);

  llvm::SmallDenseSet<Index, 8> sparseIndices;
  llvm::SmallDenseSet<mlir::Value, 8> denseSizes;
  mutable llvm::SmallDenseMap<Index, Extent, 16> extents;
  llvm::DenseMap<std::tuple<Term, Index, uint64_t>, double> reductionFanOuts;
};

} // namespace halley
