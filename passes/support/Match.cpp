#include "passes/support/Match.h"

using namespace mlir;

namespace halley {

using enum TermKind;
using ta::Operator;

/// Which operand of `term` has `index`, if the other lacks it and `term` can be
/// undone.
static std::optional<unsigned> sideToUndo(Term term, Index index) {
  if (term->is(Map, Operator::Neg))
    return 0;
  if (!term->is(Join) && !term->is(Meet))
    return std::nullopt;
  unsigned side = term->lhs()->free.contains(index) ? 0 : 1;
  Term other = term->operands[1 - side];
  // A larger factor could make the product wrap onto the coordinate.
  auto factor = dyn_cast_or_null<IntegerAttr>(other->constant);
  bool isSmallFactor =
      factor && factor.getInt() != 0 && llvm::isInt<16>(factor.getInt());
  if (!other->isEverywhere || other->free.contains(index) ||
      !term->operands[side]->isEverywhere)
    return std::nullopt;
  bool undoes = term->op == Operator::Add || term->op == Operator::Sub ||
                (term->op == Operator::Mul && isSmallFactor);
  return undoes ? std::optional(side) : std::nullopt;
}

bool isSolvable(Term match, Index index) {
  Term term = match->operand();
  if (!term->free.contains(index) || index == match->indices.front())
    return !term->free.contains(index) && index == match->indices.front();
  while (std::optional<unsigned> side = sideToUndo(term, index))
    term = term->operands[*side];
  return term->is(Coordinate);
}

Term solve(Term match, Index index, TermPool &pool) {
  Term term = match->operand();
  if (index == match->indices.front())
    return term;
  Type type = term->type;
  Term solution = pool.coordinate(match->indices.front());
  while (std::optional<unsigned> side = sideToUndo(term, index)) {
    Term other =
        term->is(Map) ? pool.number(type, 0) : term->operands[1 - *side];
    if (term->op == Operator::Neg || (term->op == Operator::Sub && *side == 1))
      solution = pool.meet(Operator::Sub, other, solution, type);
    else
      solution = pool.meet(term->op == Operator::Add   ? Operator::Sub
                           : term->op == Operator::Sub ? Operator::Add
                                                       : Operator::Quot,
                           solution, other, type);
    term = term->operands[*side];
  }
  return solution;
}

} // namespace halley
