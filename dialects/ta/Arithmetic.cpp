// The operators of the table, as `arith` and `math`.
#include "dialects/ta/Operators.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

#include <cmath>

using namespace mlir;
using arith::CmpFPredicate;
using arith::CmpIPredicate;
using arith::FastMathFlags;

namespace halley::ta {
namespace {

class Arithmetic {
public:
  Arithmetic(OpBuilder &builder, Location loc) : builder(builder), loc(loc) {}

  template <typename Op, typename... Arguments>
  Value make(Arguments... arguments) {
    return builder.createOrFold<Op>(loc, arguments...);
  }

  Value number(Type type, double value) {
    return make<arith::ConstantOp>(numberAttr(type, value));
  }

  template <typename OnReals, typename OnIntegers>
  Value byType(Value lhs, Value rhs, FastMathFlags flags = {}) {
    return isReal(lhs) ? make<OnReals>(lhs, rhs, flags)
                       : make<OnIntegers>(lhs, rhs);
  }

  Value compare(CmpFPredicate onReals, CmpIPredicate onIntegers, Value lhs,
                Value rhs) {
    return isReal(lhs) ? make<arith::CmpFOp>(onReals, lhs, rhs)
                       : make<arith::CmpIOp>(onIntegers, lhs, rhs);
  }

  Value isNonzero(Value value) {
    return compare(CmpFPredicate::UNE, CmpIPredicate::ne, value,
                   number(value.getType(), 0));
  }

  Value cast(Value value, Type to);
  Value unary(Operator op, Value operand, Type type);
  Value binary(Operator op, Value lhs, Value rhs, Type type);

private:
  static bool isReal(Value value) { return isa<FloatType>(value.getType()); }

  Value saturate(Value real, Type to);
  Value remainder(Value lhs, Value rhs);
  Value truth(Operator op, Value lhs, Value rhs);

  OpBuilder &builder;
  Location loc;
};

} // namespace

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

Value Arithmetic::unary(Operator op, Value operand, Type type) {
  using enum Operator;
  switch (op) {
  case Neg:
    return isReal(operand) ? make<arith::NegFOp>(operand)
                           : make<arith::SubIOp>(number(type, 0), operand);
  case Abs:
    return isReal(operand) ? make<math::AbsFOp>(operand)
                           : make<math::AbsIOp>(operand);
  case Sqrt:
    return make<math::SqrtOp>(operand);
  case Exp:
    return make<math::ExpOp>(operand);
  case Log:
    return make<math::LogOp>(operand);
  case Tanh:
    return make<math::TanhOp>(operand);
  case Floor:
    return isReal(operand) ? make<math::FloorOp>(operand) : operand;
  default:
    return cast(operand, type);
  }
}

/// The processor traps on `% 0` and on the lowest integer `% -1`. Both are 0,
/// as is anything `% 1`.
Value Arithmetic::remainder(Value lhs, Value rhs) {
  if (isReal(lhs))
    return make<arith::RemFOp>(lhs, rhs);
  Value one = number(rhs.getType(), 1);
  Value traps = make<arith::CmpIOp>(CmpIPredicate::ule,
                                    make<arith::AddIOp>(rhs, one), one);
  return make<arith::RemSIOp>(lhs, make<arith::SelectOp>(traps, one, rhs));
}

Value Arithmetic::truth(Operator op, Value lhs, Value rhs) {
  using enum Operator;
  switch (op) {
  case And:
  case Or: {
    Value left = isNonzero(lhs), right = isNonzero(rhs);
    return op == And ? make<arith::AndIOp>(left, right)
                     : make<arith::OrIOp>(left, right);
  }
  case Lt:
    return compare(CmpFPredicate::OLT, CmpIPredicate::slt, lhs, rhs);
  case Le:
    return compare(CmpFPredicate::OLE, CmpIPredicate::sle, lhs, rhs);
  case Gt:
    return compare(CmpFPredicate::OGT, CmpIPredicate::sgt, lhs, rhs);
  case Ge:
    return compare(CmpFPredicate::OGE, CmpIPredicate::sge, lhs, rhs);
  case Eq:
    return compare(CmpFPredicate::OEQ, CmpIPredicate::eq, lhs, rhs);
  default:
    return compare(CmpFPredicate::UNE, CmpIPredicate::ne, lhs, rhs);
  }
}

Value Arithmetic::binary(Operator op, Value lhs, Value rhs, Type type) {
  using enum Operator;
  switch (op) {
  case Add:
    return byType<arith::AddFOp, arith::AddIOp>(lhs, rhs, FastMathFlags::nsz);
  case Sub:
    return byType<arith::SubFOp, arith::SubIOp>(lhs, rhs);
  case Mul: // Only a reduction's add also says `contract`, so only it fuses.
    return byType<arith::MulFOp, arith::MulIOp>(lhs, rhs,
                                                FastMathFlags::contract);
  case Div:
    return make<arith::DivFOp>(lhs, rhs);
  case Rem:
    return remainder(lhs, rhs);
  case Pow:
    return make<math::PowFOp>(lhs, rhs);
  case Min:
    return byType<arith::MinimumFOp, arith::MinSIOp>(lhs, rhs,
                                                     FastMathFlags::nsz);
  case Max:
    return byType<arith::MaximumFOp, arith::MaxSIOp>(lhs, rhs,
                                                     FastMathFlags::nsz);
  case First:
    return lhs;
  case Second:
  case Any:
    return rhs;
  case Pair:
    return number(type, 1);
  default:
    return cast(truth(op, lhs, rhs), type);
  }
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
  return Arithmetic(builder, loc).unary(op, operand, type);
}

Value emitBinary(OpBuilder &builder, Location loc, Operator op, Value lhs,
                 Value rhs, Type type) {
  return Arithmetic(builder, loc).binary(op, lhs, rhs, type);
}

Value emitFold(OpBuilder &builder, Location loc, Operator reduction,
               Value total, Value next) {
  Arithmetic arithmetic(builder, loc);
  Type type = total.getType();
  if (reduction == Operator::Add)
    return arithmetic.byType<arith::AddFOp, arith::AddIOp>(
        total, next, FastMathFlags::contract | FastMathFlags::reassoc);
  if (!traitsOf(reduction).givesTruth)
    return arithmetic.binary(reduction, total, next, type);
  // The total is already 0 or 1, and one op is a reduction that vectorises.
  return arithmetic.binary(
      reduction == Operator::And ? Operator::Min : Operator::Max, total,
      arithmetic.cast(arithmetic.isNonzero(next), type), type);
}

} // namespace halley::ta
