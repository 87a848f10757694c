// Moving parts of an expression into temporaries.
#pragma once

#include "passes/plan/Shape.h"

namespace halley {

/// Which of the parts that could be temporaries are.
struct Choices {
  /// Whether reductions over sparse operands are, unless toggled. Operands that
  /// are stored against the loops always are, and other parts are not.
  bool stagesReductions = false;
  llvm::SmallVector<Term> toggled;
};

class Stager {
public:
  /// Gives the planned temporary that computes a statement.
  using Planner =
      llvm::function_ref<const Temporary *(Statement, bool isWholeRoot)>;

  Stager(TermPool &pool, Shape &shape, Planner plan, const Choices &choices)
      : pool(pool), shape(shape), plan(plan), choices(choices) {}

  /// The statement's root, with the chosen parts replaced by accesses.
  Term stage(const Statement &statement, bool mayStageRoot);

  /// The parts that `stage` met and could have chosen otherwise.
  llvm::SmallSetVector<Term, 4> candidates;
  size_t termsVisited = 0;

private:
  Term visit(Term term, mlir::TypedAttr absence);
  Term visitOperands(Term term, mlir::TypedAttr absence);
  bool isStaged(Term term);
  bool isChosen(Term term, bool byDefault);
  bool isRepeatedWork(Term term) const;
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
