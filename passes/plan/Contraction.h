// A reduction of a product, apart from how it was grouped.
#pragma once

#include "passes/plan/Plan.h"

namespace halley {

class Contraction {
public:
  /// Only the root's own indices may move.
  static Contraction asWritten(Term root, TermPool &pool);
  /// Looks through products, masks and nested sums. `isAbsenceZero` says that
  /// the user of `root` cannot tell no entry from a zero.
  static Contraction regrouped(Term root, bool isAbsenceZero, TermPool &pool);

  ta::Operator reduction() const { return op; }
  llvm::ArrayRef<Index> indices() const { return reduced; }

  bool operator==(const Contraction &other) const {
    return factors == other.factors && filters == other.filters;
  }

  /// The expression with the `nested` indices reduced inside it, the first
  /// outermost, and each factor outside every reduction that it does not need.
  /// The other indices are left for the loops around it.
  Term nest(llvm::ArrayRef<Index> nested, const Depths &depths) const;

private:
  Contraction(TermPool &pool, bool isAbsenceZero)
      : pool(&pool), isAbsenceZero(isAbsenceZero) {}

  void absorb(Term term);
  Term absorbFilters(Term term);
  bool canAbsorb(Term reduce) const;

  TermPool *pool;
  bool isAbsenceZero;
  ta::Operator op = ta::Operator::Add;
  llvm::SmallVector<Index> reduced;
  llvm::SmallVector<Term> factors;
  /// Only their presence counts.
  llvm::SmallVector<Term> filters;
};

} // namespace halley
