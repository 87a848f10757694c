// A sum of products, apart from how it was spelled.
#pragma once

#include "passes/support/Term.h"

namespace halley {

/// Whether `term` matches an index with a dense tensor of subscripts.
bool isLookup(Term term);

struct Network {
  /// Looks through the products, sums and masks of `term`. An opened gather
  /// `A[p[i], j]` is A times a matrix that selects rows.
  Network(Term term, TermPool &pool, bool opensGathers = false);

  /// Multiplies by 1 wherever `mask` has an entry.
  void addMask(Term mask);
  /// Takes the steps that cost no more than reading an operand. Each factor
  /// moves into one that has all its indices, and an index that only one factor
  /// has is summed there.
  void simplify();
  /// Whether some summed index is in one factor only.
  bool hasPrivateSum() const;
  /// Whether some sizes would make one order far cheaper than another.
  bool needsOrdering() const;
  /// Whether each factor could be stored on its own, and the runtime take them.
  bool canRun() const;

  /// As ta.network has it.
  llvm::SmallVector<int64_t> writtenOrder() const;
  /// The product in that order, with each sum as far in as it can be.
  Term grouped() const;

  /// Those with no index are apart.
  llvm::SmallVector<Term> factors, scalars;
  Indices summed;
  /// The summed indices whose size, if 0, leaves no entry at all.
  llvm::SmallVector<Index> mustNotBeEmpty;
  /// What `simplify` has made that is worth storing.
  llvm::SmallPtrSet<Term, 8> steps;

private:
  std::optional<size_t> add(Term term, bool hasDefault);
  bool absorbOne();
  /// Sums `term` over the indices that none of `others` has.
  Term sumPrivate(Term term, llvm::ArrayRef<Term> others) const;

  TermPool *pool;
  mlir::Type type;
  bool opensGathers;
  /// For each written product, one factor from either side.
  llvm::SmallVector<std::pair<size_t, size_t>> products;
};

} // namespace halley
