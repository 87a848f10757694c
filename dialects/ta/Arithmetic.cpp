#include "dialects/ta/Arithmetic.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/IR/Matchers.h"

#include <cmath>

using namespace mlir;
using arith::CmpFPredicate;
using arith::CmpIPredicate;
using arith::FastMathFlags;

namespace halley::ta {

Value Arithmetic::number(Type type, double value) {
  return emitConstant(builder, loc, numberAttr(type, value));
}

Value Arithmetic::compare(CmpFPredicate onReals, CmpIPredicate onIntegers,
                          Value lhs, Value rhs) {
  return isReal(lhs) ? make<arith::CmpFOp>(onReals, lhs, rhs)
                     : make<arith::CmpIOp>(onIntegers, lhs, rhs);
}

Value Arithmetic::isNonzero(Value value) {
  if (value.getType().isInteger(1))
    return value;
  if (isa<ComplexType>(value.getType())) {
    SmallVector<Value> both = parts(value);
    return make<arith::OrIOp>(isNonzero(both[0]), isNonzero(both[1]));
  }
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
  if (auto complex = dyn_cast<ComplexType>(to)) {
    Type part = complex.getElementType();
    SmallVector<Value> both = parts(value);
    return fromParts({cast(both[0], part),
                      both.size() > 1 ? cast(both[1], part) : number(part, 0)});
  }
  if (isa<ComplexType>(from))
    return cast(make<complex::ReOp>(value), to);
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

Value emitConstant(OpBuilder &builder, Location loc, TypedAttr number) {
  return emitFromParts(
      builder, loc,
      llvm::map_to_vector(partsOf(number), [&](TypedAttr part) -> Value {
        return arith::ConstantOp::create(builder, loc, part);
      }));
}

SmallVector<Value> emitParts(OpBuilder &builder, Location loc, Value number) {
  if (!isa<ComplexType>(number.getType()))
    return {number};
  return {builder.createOrFold<complex::ReOp>(loc, number),
          builder.createOrFold<complex::ImOp>(loc, number)};
}

Value emitFromParts(OpBuilder &builder, Location loc, ValueRange parts) {
  if (parts.size() == 1)
    return parts[0];
  return builder.createOrFold<complex::CreateOp>(
      loc, ComplexType::get(parts[0].getType()), parts[0], parts[1]);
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
  OperatorTraits traits = traitsOf(op);
  auto emit =
      isa<ComplexType>(lhs.getType()) ? traits.emitComplex : traits.emit;
  return arithmetic.cast(emit(arithmetic, lhs, rhs), type);
}

static Value addTo(Arithmetic &a, Value sum, Value term) {
  return a.byType<arith::AddFOp, arith::AddIOp>(
      sum, term, FastMathFlags::contract | FastMathFlags::reassoc);
}

/// A part of a complex product is two real ones. Added one by one, each fuses
/// with its addition, and one that a real factor makes 0 is left out.
static Value addPartTo(Arithmetic &a, Value sum, Value part) {
  Operation *op = part.getDefiningOp();
  if (!isa_and_present<arith::AddFOp, arith::SubFOp>(op) ||
      !matchPattern(op->getOperand(0), m_Op<arith::MulFOp>()) ||
      !matchPattern(op->getOperand(1), m_Op<arith::MulFOp>()))
    return addTo(a, sum, part);
  bool maySkip = true;
  for (auto [number, term] : llvm::enumerate(op->getOperands())) {
    auto product = term.getDefiningOp<arith::MulFOp>();
    Value x = product.getLhs(), y = product.getRhs();
    if ((matchPattern(x, m_AnyZeroFloat()) ||
         matchPattern(y, m_AnyZeroFloat())) &&
        std::exchange(maySkip, false))
      continue;
    if (number == 1 && isa<arith::SubFOp>(op))
      x = a.make<arith::NegFOp>(x);
    sum = addTo(a, sum, a.make<arith::MulFOp>(x, y, FastMathFlags::contract));
  }
  return sum;
}

Value emitFold(OpBuilder &builder, Location loc, Operator reduction,
               Value total, Value next) {
  Arithmetic arithmetic(builder, loc);
  Type type = total.getType();
  if (reduction == Operator::Add && !isa<ComplexType>(type))
    return addTo(arithmetic, total, next);
  if (reduction == Operator::Add) {
    SmallVector<Value> sums = arithmetic.parts(total),
                       terms = arithmetic.parts(next);
    for (auto [sum, term] : llvm::zip(sums, terms))
      sum = addPartTo(arithmetic, sum, term);
    return arithmetic.fromParts(sums);
  }
  if (!traitsOf(reduction).givesTruth || type.isInteger(1) ||
      isa<ComplexType>(type))
    return emitBinary(builder, loc, reduction, total, next, type);
  // The total is already 0 or 1, and one op is a reduction that vectorises.
  return emitBinary(
      builder, loc, reduction == Operator::And ? Operator::Min : Operator::Max,
      total, arithmetic.cast(arithmetic.isNonzero(next), type), type);
}

} // namespace halley::ta
