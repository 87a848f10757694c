#include "dialects/ta/Arithmetic.h"

#include <cmath>

using namespace mlir;
using arith::CmpFPredicate;
using arith::CmpIPredicate;
using arith::FastMathFlags;

namespace halley::ta {

Value Arithmetic::number(Type type, double value) {
  return make<arith::ConstantOp>(numberAttr(type, value));
}

Value Arithmetic::compare(CmpFPredicate onReals, CmpIPredicate onIntegers,
                          Value lhs, Value rhs) {
  return isReal(lhs) ? make<arith::CmpFOp>(onReals, lhs, rhs)
                     : make<arith::CmpIOp>(onIntegers, lhs, rhs);
}

Value Arithmetic::isNonzero(Value value) {
  if (value.getType().isInteger(1))
    return value;
  return compare(CmpFPredicate::UNE, CmpIPredicate::ne, value,
                 number(value.getType(), 0));
}

Value Arithmetic::saturate(Value real, Type to) {
  double limit =
      std::ldexp(1.0, static_cast<int>(to.getIntOrFloatBitWidth()) - 1);
  Value result = make<arith::FPToSIOp>(to, real);
  auto unless = [&](CmpFPredicate predicate, double bound) {
    Value holds =
        make<arith::CmpFOp>(predicate, real, number(real.getType(), bound));
    result = make<arith::SelectOp>(holds, number(to, bound), result);
  };
  unless(CmpFPredicate::OGE, limit);
  unless(CmpFPredicate::OLE, -limit);
  unless(CmpFPredicate::UNO, 0);
  return result;
}

Value Arithmetic::cast(Value value, Type to) {
  Type from = value.getType();
  if (from == to)
    return value;
  if (from.isIndex())
    return cast(make<arith::IndexCastOp>(builder.getI64Type(), value), to);
  if (to.isIndex())
    return make<arith::IndexCastOp>(to, cast(value, builder.getI64Type()));
  if (from.isInteger(1))
    return make<arith::SelectOp>(value, number(to, 1), number(to, 0));
  bool widens = from.getIntOrFloatBitWidth() < to.getIntOrFloatBitWidth();
  if (!isa<FloatType>(to))
    return isReal(value) ? saturate(value, to)
           : widens      ? make<arith::ExtSIOp>(to, value)
                         : make<arith::TruncIOp>(to, value);
  return !isReal(value) ? make<arith::SIToFPOp>(to, value)
         : widens       ? make<arith::ExtFOp>(to, value)
                        : make<arith::TruncFOp>(to, value);
}

/// The processor traps on dividing an integer by 0, or the lowest one by -1.
Value Arithmetic::isTrappingDivisor(Value divisor) {
  Value one = number(divisor.getType(), 1);
  return make<arith::CmpIOp>(CmpIPredicate::ule,
                             make<arith::AddIOp>(divisor, one), one);
}

/// For both of those divisors, the product is the quotient that is wanted.
Value Arithmetic::quotient(Value lhs, Value rhs) {
  Value traps = isTrappingDivisor(rhs);
  Value divided = make<arith::DivSIOp>(
      lhs, make<arith::SelectOp>(traps, number(rhs.getType(), 1), rhs));
  return make<arith::SelectOp>(traps, make<arith::MulIOp>(lhs, rhs), divided);
}

/// For both of those divisors the remainder is 0, as it is for 1.
Value Arithmetic::remainder(Value lhs, Value rhs) {
  if (isReal(lhs))
    return make<arith::RemFOp>(lhs, rhs);
  Value traps = isTrappingDivisor(rhs);
  return make<arith::RemSIOp>(
      lhs, make<arith::SelectOp>(traps, number(rhs.getType(), 1), rhs));
}

Value emitNumber(OpBuilder &builder, Location loc, Type type, double value) {
  return Arithmetic(builder, loc).number(type, value);
}

Value emitIsNonzero(OpBuilder &builder, Location loc, Value value) {
  return Arithmetic(builder, loc).isNonzero(value);
}

Value emitCast(OpBuilder &builder, Location loc, Value value, Type type) {
  return Arithmetic(builder, loc).cast(value, type);
}

Value emitUnary(OpBuilder &builder, Location loc, Operator op, Value operand,
                Type type) {
  return emitBinary(builder, loc, op, operand, {}, type);
}

Value emitBinary(OpBuilder &builder, Location loc, Operator op, Value lhs,
                 Value rhs, Type type) {
  Arithmetic arithmetic(builder, loc);
  return arithmetic.cast(traitsOf(op).emit(arithmetic, lhs, rhs), type);
}

Value emitFold(OpBuilder &builder, Location loc, Operator reduction,
               Value total, Value next) {
  Arithmetic arithmetic(builder, loc);
  Type type = total.getType();
  if (reduction == Operator::Add)
    return arithmetic.byType<arith::AddFOp, arith::AddIOp>(
        total, next, FastMathFlags::contract | FastMathFlags::reassoc);
  if (!traitsOf(reduction).givesTruth || type.isInteger(1))
    return emitBinary(builder, loc, reduction, total, next, type);
  // The total is already 0 or 1, and one op is a reduction that vectorises.
  return emitBinary(
      builder, loc, reduction == Operator::And ? Operator::Min : Operator::Max,
      total, arithmetic.cast(arithmetic.isNonzero(next), type), type);
}

} // namespace halley::ta
