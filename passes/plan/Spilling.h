// Spilling: computing a subexpression first, into a temporary.
#pragma once

#include "passes/plan/Shape.h"

namespace halley {

/// Chooses which subexpressions are computed first, into temporaries.
struct Choices {
  /// The default for a reduction over sparse operands. By default an operand
  /// that is stored against the loops is copied, and nothing else is spilled.
  bool spillsReductions = false;
  /// The subexpressions that get the opposite of their default.
  llvm::SmallVector<Term> toggled;
};

/// Whether `term` filters by dense operands or coordinates, and is not rare.
bool isDenseMask(Term term);

class Spiller {
public:
  /// Gives the planned temporary that computes a statement.
  using Planner =
      llvm::function_ref<const Temporary *(Statement, bool isWholeRoot)>;

  Spiller(TermPool &pool, Shape &shape, Planner plan, const Choices &choices)
      : pool(pool), shape(shape), plan(plan), choices(choices) {}

  /// The statement's root, with the chosen subexpressions replaced by accesses.
  Term spill(const Statement &statement, bool maySpillRoot);

  /// The subexpressions that `spill` met and could have chosen otherwise.
  llvm::SmallSetVector<Term, 4> candidates;
  size_t termsVisited = 0;

private:
  Term visit(Term term, mlir::TypedAttr absence);
  Term visitOperands(Term term, mlir::TypedAttr absence);
  bool isSpilled(Term term);
  bool isChosen(Term term, bool byDefault);
  bool isRepeatedWork(Term term) const;
  bool maySearch(Term access) const;
  bool isRereadWithStrides(Term access) const;
  llvm::SmallVector<Index> levelsFor(Term term) const;
  bool isWholeStatement(Term term) const;
  llvm::SmallVector<Term> filtersFor(Term term) const;
  bool isAlwaysPresent(Term term) const;
  Term smallerPresenceOf(Term term);
  bool fitsDense(Term term, Term source, llvm::ArrayRef<Index> levels);
  Term store(Term term, mlir::TypedAttr absence);
  ta::TensorType sparseFormatFor(Term source, llvm::ArrayRef<Index> levels);

  TermPool &pool;
  Shape &shape;
  Planner plan;
  const Choices &choices;
  const Statement *user = nullptr;
  Depths depths;
  /// The terms without whose entries the current one's are not used.
  llvm::SmallVector<Term> limits;
};

} // namespace halley
