#include "passes/support/Absence.h"

using namespace mlir;

namespace halley {

using enum TermKind;
using ta::Operator;

static bool keepsZero(Term term, Term other) {
  if (term->is(Map))
    return ta::traitsOf(term->op).keepsZero;
  if (!term->is(Meet, Operator::Mul))
    return false;
  return !ta::isInexact(term->type) || other->isFiniteConstant();
}

/// For a union or a reduction, a missing operand is its neutral value.
static TypedAttr absenceInFold(Term term, TypedAttr absence, TypedAttr zero) {
  bool isDifference = term->isZeroFilled && term->op == Operator::Sub;
  TypedAttr neutral = isDifference ? zero : ta::neutralOf(term->op, term->type);
  return absence == neutral && (isDifference || !term->isZeroFilled)
             ? neutral
             : TypedAttr();
}

TypedAttr absenceIn(Term term, unsigned which, TypedAttr absence) {
  Term other = which == 0 ? term->rhs() : term->lhs();
  auto zero = [&] { return ta::numberAttr(term->operands[which]->type, 0); };
  switch (term->kind) {
  case Gather:
  case Match:
    return {};
  case Full:
    return term->rhs()->constant;
  case Nonzero:
    return zero();
  case Join:
    if (other->isEverywhere)
      return term->isZeroFilled ? zero() : ta::neutralOf(term->op, term->type);
    [[fallthrough]];
  case Reduce:
    return absenceInFold(term, absence, zero());
  case Map:
  case Meet:
    if (!absence || passedOperand(term) == which)
      return absence;
    return absence == ta::numberAttr(term->type, 0) && keepsZero(term, other)
               ? zero()
               : TypedAttr();
  case Access:
  case Scalar:
  case Coordinate:
  case Random:
    llvm_unreachable("these have no operands");
  }
}

Term mapOperands(Term term, TypedAttr absence, SmallVectorImpl<Term> &limits,
                 TermPool &pool, function_ref<Term(Term, TypedAttr)> change) {
  SmallVector<Term, 2> operands;
  for (auto [which, operand] : llvm::enumerate(term->operands)) {
    if (term->is(Meet))
      limits.push_back(term->operands[1 - which]);
    operands.push_back(change(operand, absenceIn(term, which, absence)));
    if (term->is(Meet))
      limits.pop_back();
  }
  return pool.withOperands(term, operands);
}

} // namespace halley
