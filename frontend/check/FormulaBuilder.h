// Builds the formula of one expression.
#pragma once

#include "frontend/check/Checker.h"

namespace halley::frontend {

/// What a formula is for, which decides the way out of a leftover index.
/// `Real` is a scalar that cannot be complex, such as a size.
enum class Purpose : uint8_t { Tensor, Scalar, Real, ScalarVariable, Find };

/// Each method that makes a term gives null if an operand is null.
class FormulaBuilder {
public:
  FormulaBuilder(Checker &checker, Span text)
      : checker(checker), formula(checker.program.keep(Formula{text})) {}

  Term *make(Term term);
  Term *whole(Span place, int64_t value, NumberKind type = NumberKind::Whole);
  Term *real(Span place, double value);
  Term *scalar(Span place, const Variable *variable);
  Term *coordinate(Span place, unsigned index);
  Term *access(Span place, const Variable *tensor,
               std::vector<Subscript> subscripts);
  Term *map(Span place, ta::Operator op, Term *operand);
  /// A Meet, Product, Join or Test.
  Term *binary(Term::Kind kind, Span place, ta::Operator op, Term *left,
               Term *right);
  /// A Join in which a missing side counts as 0.
  Term *zeroFilled(Span place, ta::Operator op, Term *left, Term *right);
  Term *isZero(Span place, Term *operand);
  Term *has(Span place, Term *operand);
  Term *select(Span place, Term *value, Term *condition);

  /// The number of the index of this name, new if need be.
  std::optional<unsigned> index(llvm::StringRef name, Span place);

  /// An index that no name in the program can mean.
  std::optional<unsigned> freshIndex(Span place);
  std::optional<Subscript> subscript(const ast::Expression &syntax);

  /// Places the reductions, so that no index outside `target` is left.
  const Formula *finish(Term *root, Purpose purpose, IndexSet target = {});

  Checker &checker;
  /// The left side, if it has subscripts.
  const Term *assigned = nullptr;
  /// Whether the value is folded into the left side, without being joined to
  /// it.
  bool isAccumulated = false;
  Formula *const formula;

private:
  llvm::LogicalResult checkIndicesHaveSizes();
  llvm::LogicalResult takeSizeOfLabel(Index &index);
  Diagnostic &reportLeftover(const Index &index, Purpose purpose);
};

// Expressions.cpp

Term *checkTerm(FormulaBuilder &builder, const ast::Expression &syntax);
const Formula *checkScalar(Checker &checker, const ast::Expression &syntax,
                           Purpose purpose = Purpose::Real);
/// The value given to the scalar variable `name`.
Term *checkScalarValue(FormulaBuilder &builder, Span name,
                       const ast::Expression &syntax);
Diagnostic &reportTensorInScalar(Checker &checker, Span place, Span name);
Diagnostic &reportMissingSubscripts(Checker &checker, Span name,
                                    const Variable &tensor);
/// Whether a subscript is an index rather than a scalar.
bool isIndexName(Checker &checker, const ast::Expression &subscript);
/// The tensor of an access that has a subscript for each dimension.
const Variable *checkAccessed(Checker &checker, const ast::Expression &access);

// Operators.cpp

Term *checkUnary(FormulaBuilder &builder, const ast::Expression &syntax);
Term *checkBinary(FormulaBuilder &builder, const ast::Expression &syntax);

// BuiltIns.cpp

Term *checkCallTerm(FormulaBuilder &builder, const ast::Expression &call);

// Complex.cpp

/// Refuses a complex operand of `op`, if that takes none.
llvm::LogicalResult checkTakes(Checker &checker, Span place, ta::Operator op,
                               NumberKind operand);
/// The same, for all that `term` does outside its subscripts.
llvm::LogicalResult checkComplexOperands(Checker &checker, const Term &term);
/// Refuses to drop an imaginary part.
llvm::LogicalResult checkHolds(Checker &checker, Span place,
                               const Variable &target, NumberKind value);

// Computations.cpp

/// The operator of an assigner such as `+=`; for `=` it is `second`.
ta::Operator operatorOf(Span assigner);
/// The value that the assignment stores.
Term *applyAssigner(FormulaBuilder &builder, Span assigner, Term *target,
                    Term *value);
/// Keeps the entries of `value` that a mask with these subscripts lets through.
Term *applyMask(FormulaBuilder &builder, const ast::Mask &mask,
                const Variable &target, std::vector<Subscript> subscripts,
                Term *value);

// Updates.cpp

/// An assignment to a slice, or a scatter. `compute` has all but `at`.
llvm::LogicalResult checkUpdate(FormulaBuilder &builder,
                                const ast::Assignment &syntax, Compute compute,
                                Term *target, IndexSet left, bool isScatter);

// Reductions.cpp

/// Sets `free`, `reduced`, `isEverywhere` and `dropsZeros` in `root` and
/// beneath it.
llvm::LogicalResult placeReductions(const Formula &formula, Term &root,
                                    IndexSet target, Diagnostics &diagnostics);
/// Whether an index stays unreduced even if none is needed outside.
bool leavesAnIndex(const Term &term);

// FalseIndices.cpp

/// Once the reductions are placed. `assigned` may be null.
/// `isAccumulated` says that `term` is part of what is added to its old value.
void warnOfFalseIndices(const Term &term, const Term *assigned,
                        Diagnostics &diagnostics, bool isAccumulated = false);

} // namespace halley::frontend
