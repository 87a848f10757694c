// What a complex number may not do.
#include "frontend/check/FormulaBuilder.h"

using namespace llvm;

namespace halley::frontend {

static LogicalResult refuseComplex(Checker &checker, Span place) {
  return checker.error(
      place,
      "'{0}' takes no complex number; give it real(...), imag(...) or abs(...)",
      place);
}

LogicalResult checkTakes(Checker &checker, Span place, ta::Operator op,
                         NumberKind operand) {
  return !isComplex(operand) || ta::traitsOf(op).emitComplex
             ? success()
             : refuseComplex(checker, place);
}

LogicalResult checkComplexOperands(Checker &checker, const Term &term) {
  NumberKind operand = NumberKind::Whole;
  for (const Term *each : term.operands) {
    if (failed(checkComplexOperands(checker, *each)))
      return failure();
    operand = std::max(operand, each->type);
  }
  if (isComplex(operand) &&
      (term.op == ta::Operator::Compose || term.along != ta::Along::Sum))
    return refuseComplex(checker, term.place);
  return failure(
      failed(checkTakes(checker, term.place, term.op, operand)) ||
      failed(checkTakes(checker, term.place, term.fold,
                        term.kind == Term::Product ? term.type : operand)));
}

LogicalResult checkHolds(Checker &checker, Span place, const Variable &target,
                         NumberKind value) {
  if (!isComplex(value) || isComplex(target.kind))
    return success();
  return checker
      .error(place,
             "'{0}' cannot hold a complex number; write real(...), imag(...) "
             "or abs(...), or declare it complex",
             target.name)
      .note(target.place, "'{0}' is declared here", target.name);
}

} // namespace halley::frontend
