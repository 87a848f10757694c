#include "passes/plan/Counts.h"

using namespace mlir;

namespace halley {

Value Counts::real(Value value) {
  return ta::emitCast(builder, loc, value, builder.getF64Type());
}

Value Counts::number(double value) {
  return ta::emitNumber(builder, loc, builder.getF64Type(), value);
}

Value Counts::apply(ta::Operator op, Value a, Value b) {
  a = real(a);
  return ta::emitBinary(builder, loc, op, a, real(b), a.getType());
}

Value Counts::less(Value a, Value b) {
  return arith::CmpFOp::create(builder, loc, arith::CmpFPredicate::OLT, a, b);
}

Value Counts::volume(ArrayRef<Index> indices) {
  Value total = number(1);
  for (Index index : indices)
    total = apply(ta::Operator::Mul, total, sizeOf(index));
  return total;
}

Value Counts::entries(Value tensor) {
  return real(ta::NnzOp::create(builder, loc, tensor));
}

Value Counts::size(Value tensor, unsigned dimension) {
  return real(builder.createOrFold<ta::DimOp>(loc, tensor, dimension));
}

} // namespace halley
