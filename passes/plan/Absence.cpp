#include "passes/plan/Absence.h"

using namespace mlir;

namespace halley {

using enum TermKind;
using ta::Operator;

static bool keepsZero(Term term, Term other) {
  if (term->is(Map))
    return llvm::is_contained({Operator::Neg, Operator::Abs, Operator::Sqrt,
                               Operator::Tanh, Operator::Floor, Operator::Cast},
                              term->op);
  if (!term->is(Meet, Operator::Mul))
    return false;
  auto real = dyn_cast_or_null<FloatAttr>(other->constant);
  return !isa<FloatType>(term->type) || (real && real.getValue().isFinite());
}

TypedAttr absenceIn(Term term, unsigned which, TypedAttr absence) {
  Term other = which == 0 ? term->rhs() : term->lhs();
  if (term->is(Full))
    return term->rhs()->constant;
  if (!absence && (term->is(Meet) || term->is(Map)))
    return {};
  TypedAttr zero = ta::numberAttr(term->operands[which]->type, 0);
  if (term->is(Nonzero))
    return zero;
  if (term->is(Join) || term->is(Reduce)) {
    bool isDifference = term->isZeroFilled && term->op == Operator::Sub;
    if (term->is(Join) && other->isEverywhere)
      return term->isZeroFilled ? zero : ta::neutralOf(term->op, term->type);
    TypedAttr neutral =
        isDifference ? zero : ta::neutralOf(term->op, term->type);
    return absence == neutral && (isDifference || !term->isZeroFilled)
               ? neutral
               : TypedAttr();
  }
  if (passedOperand(term) == which)
    return absence;
  return absence == ta::numberAttr(term->type, 0) && keepsZero(term, other)
             ? zero
             : TypedAttr();
}

} // namespace halley
