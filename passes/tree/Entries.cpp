#include "passes/tree/Entries.h"

#include "passes/support/Random.h"
#include "passes/support/Statement.h"

using namespace mlir;

namespace halley {

using enum TermKind;

Value valueOr(OpBuilder &builder, Location loc, const Entry &entry,
              TypedAttr otherwise) {
  if (!entry.present || entry.absence == otherwise)
    return entry.value;
  return arith::SelectOp::create(builder, loc, entry.present, entry.value,
                                 ta::emitConstant(builder, loc, otherwise));
}

static Entry emitJoin(OpBuilder &builder, Location loc, Scope &scope, Term term,
                      const Entry &lhs, const Entry &rhs) {
  Entry result = {.present = scope.either(lhs.present, rhs.present)};
  auto apply = [&](Value a, Value b) {
    return ta::emitBinary(builder, loc, term->op, a, b, term->type);
  };
  TypedAttr neutral = ta::neutralOf(term->op, term->type);
  if (TypedAttr missing =
          term->isZeroFilled ? ta::numberAttr(term->type, 0) : neutral) {
    Value left = valueOr(builder, loc, lhs, missing);
    result.value = apply(left, valueOr(builder, loc, rhs, missing));
    if (missing == neutral || term->op == ta::Operator::Sub)
      result.absence = missing;
    return result;
  }
  result.value = apply(lhs.value, rhs.value);
  for (auto [side, other] : {std::pair(lhs, rhs), std::pair(rhs, lhs)})
    if (side.present)
      result.value = arith::SelectOp::create(builder, loc, side.present,
                                             result.value, other.value);
  return result;
}

Entry emitEntry(OpBuilder &builder, Location loc, Scope &scope, Term term,
                ArrayRef<Entry> operands) {
  auto coordinates = [&] {
    return llvm::map_to_vector(
        term->indices, [&](Index index) { return scope.coordinateOf(index); });
  };
  switch (term->kind) {
  case Access: {
    Value cursor = scope.cursorOf(term);
    return {it::LoadOp::create(builder, loc, term->value, cursor),
            scope.presenceOf(cursor)};
  }
  case Gather: {
    Value position =
        valueOr(builder, loc, operands[0], builder.getI64IntegerAttr(0));
    return {it::GatherOp::create(
                builder, loc, term->value,
                ta::emitCast(builder, loc, position, builder.getIndexType())),
            operands[0].present};
  }
  case Match: {
    Value wanted =
        ta::emitCast(builder, loc, operands[0].value, builder.getIndexType());
    Value equals = arith::CmpIOp::create(builder, loc, arith::CmpIPredicate::eq,
                                         coordinates().front(), wanted);
    return {operands[0].value, scope.both(operands[0].present, equals)};
  }
  case Scalar:
    return {emitScalar(builder, loc, term)};
  case Coordinate:
    return {ta::emitCast(builder, loc, coordinates().front(), term->type)};
  case Random:
    return {emitRandom(builder, loc, term->value, coordinates())};
  case Map:
    return {
        ta::emitUnary(builder, loc, term->op, operands[0].value, term->type),
        operands[0].present};
  case Meet:
    return {ta::emitBinary(builder, loc, term->op, operands[0].value,
                           operands[1].value, term->type),
            scope.both(operands[0].present, operands[1].present)};
  case Join:
    return emitJoin(builder, loc, scope, term, operands[0], operands[1]);
  case Full:
    if (term->rhs()->constant || !operands[0].present)
      return {valueOr(builder, loc, operands[0], term->rhs()->constant)};
    return {arith::SelectOp::create(builder, loc, operands[0].present,
                                    operands[0].value, operands[1].value)};
  case Nonzero: {
    TypedAttr zero = ta::numberAttr(term->type, 0);
    Value value = valueOr(builder, loc, operands[0], zero);
    return {value, ta::emitIsNonzero(builder, loc, value), zero};
  }
  case Reduce:
    break;
  }
  llvm_unreachable("a reduction is a loop");
}

} // namespace halley
