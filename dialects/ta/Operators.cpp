// The operator table. To add an operator, name it in TABase.td, and give it the
// record here that the C++ compiler then asks for.
#include "dialects/ta/Arithmetic.h"

#include "mlir/Dialect/Math/IR/Math.h"

#include "dialects/ta/Elements.h"

#include <limits>

using namespace mlir;

namespace halley::ta {

using arith::FastMathFlags;
using runtime::Fold;

template <typename Op> static Value unaryOp(Arithmetic &a, Value x, Value) {
  return a.make<Op>(x);
}

template <typename Op> static Value binaryOp(Arithmetic &a, Value x, Value y) {
  return a.make<Op>(x, y);
}

template <typename OnReals, typename OnIntegers,
          FastMathFlags flags = FastMathFlags::none>
static Value byType(Arithmetic &a, Value x, Value y) {
  return a.byType<OnReals, OnIntegers>(x, y, flags);
}

template <typename Op> static Value logical(Arithmetic &a, Value x, Value y) {
  Value left = a.isNonzero(x);
  return a.make<Op>(left, a.isNonzero(y));
}

static Value leftOperand(Arithmetic &, Value x, Value) { return x; }
static Value rightOperand(Arithmetic &, Value, Value y) { return y; }

template <arith::CmpFPredicate onReals, arith::CmpIPredicate onIntegers>
static OperatorTraits comparison() {
  return {.givesTruth = true, .emit = [](Arithmetic &a, Value x, Value y) {
            return a.compare(onReals, onIntegers, x, y);
          }};
}

/// A function of the C library, which has the same name in a program.
template <typename Op>
static OperatorTraits libraryFunction(StringRef name, bool keepsZero) {
  return {.function = name,
          .arity = 1,
          .needsReals = true,
          .keepsZero = keepsZero,
          .isCostly = true,
          .libraryOp = Op::getOperationName(),
          .emit = unaryOp<Op>};
}

static Value negation(Arithmetic &a, Value x, Value) {
  return Arithmetic::isReal(x)
             ? a.make<arith::NegFOp>(x)
             : a.make<arith::SubIOp>(a.number(x.getType(), 0), x);
}

static Value magnitude(Arithmetic &a, Value x, Value) {
  return Arithmetic::isReal(x) ? a.make<math::AbsFOp>(x)
                               : a.make<math::AbsIOp>(x);
}

template <typename Op> static Value rounded(Arithmetic &a, Value x, Value) {
  return Arithmetic::isReal(x) ? a.make<Op>(x) : x;
}

static Value remainderOf(Arithmetic &a, Value x, Value y) {
  return a.remainder(x, y);
}

static Value quotientOf(Arithmetic &a, Value x, Value y) {
  return a.quotient(x, y);
}

/// 0 and NaN stay as they are.
static Value signOf(Arithmetic &a, Value x, Value) {
  Value zero = a.number(x.getType(), 0);
  auto choose = [&](Value low, Value high, double sign, Value otherwise) {
    return a.make<arith::SelectOp>(a.compare(arith::CmpFPredicate::OLT,
                                             arith::CmpIPredicate::slt, low,
                                             high),
                                   a.number(x.getType(), sign), otherwise);
  };
  return choose(x, zero, -1, choose(zero, x, 1, x));
}

static Value alwaysOne(Arithmetic &a, Value x, Value) {
  return a.number(IntegerType::get(x.getContext(), 32), 1);
}

// NOLINTNEXTLINE(readability-function-size): a table.
OperatorTraits traitsOf(Operator op) {
  using enum Operator;
  using namespace arith;
  using Real = CmpFPredicate;
  using Whole = CmpIPredicate;
  constexpr double infinity = std::numeric_limits<double>::infinity();
  constexpr FastMathFlags nsz = FastMathFlags::nsz;
  // clang-format off
  switch (op) {
  case Add: return {.symbol = "+", .fold = Fold::Add, .emit = byType<AddFOp, AddIOp, nsz>};
  case Sub: return {.symbol = "-", .emit = byType<SubFOp, SubIOp>};
  // Only a reduction's add also says `contract`, so only it fuses.
  case Mul: return {.symbol = "*", .fold = Fold::Mul, .identity = 1,
                    .emit = byType<MulFOp, MulIOp, FastMathFlags::contract>};
  case Div: return {.symbol = "/", .needsReals = true, .emit = binaryOp<DivFOp>};
  case Quot: return {.isCostly = true, .emit = quotientOf};
  case Rem: return {.isCostly = true, .emit = remainderOf};
  case Pow: return {.needsReals = true, .isCostly = true, .emit = binaryOp<math::PowFOp>};
  case Min: return {.symbol = "min", .fold = Fold::Min, .identity = infinity,
                    .emit = byType<MinimumFOp, MinSIOp, nsz>};
  case Max: return {.symbol = "max", .fold = Fold::Max, .identity = -infinity,
                    .emit = byType<MaximumFOp, MaxSIOp, nsz>};
  case First: return {.symbol = "first", .ignoresRight = true, .emit = leftOperand};
  case Second: return {.symbol = "second", .ignoresLeft = true, .emit = rightOperand};
  case Pair: return {.symbol = "pair", .givesTruth = true, .ignoresLeft = true,
                     .ignoresRight = true, .emit = alwaysOne};
  case And: return {.symbol = "and", .fold = Fold::And, .identity = 1, .givesTruth = true,
                    .emit = logical<AndIOp>};
  case Or: return {.symbol = "or", .fold = Fold::Or, .givesTruth = true, .emit = logical<OrIOp>};
  case Any: return {.symbol = "any", .fold = Fold::Any, .ignoresLeft = true, .emit = rightOperand};

  case Lt: return comparison<Real::OLT, Whole::slt>();
  case Le: return comparison<Real::OLE, Whole::sle>();
  case Gt: return comparison<Real::OGT, Whole::sgt>();
  case Ge: return comparison<Real::OGE, Whole::sge>();
  case Eq: return comparison<Real::OEQ, Whole::eq>();
  case Ne: return comparison<Real::UNE, Whole::ne>();
  // For integers: 0 <= x < y.
  case Ult: return comparison<Real::OLT, Whole::ult>();

  case Cast: return {.arity = 1, .keepsZero = true, .emit = leftOperand};
  case Neg: return {.arity = 1, .keepsZero = true, .emit = negation};
  case Abs: return {.function = "abs", .arity = 1, .keepsZero = true, .emit = magnitude};
  case Floor: return {.function = "floor", .arity = 1, .keepsZero = true,
                      .emit = rounded<math::FloorOp>};
  case Ceil: return {.function = "ceil", .arity = 1, .keepsZero = true,
                     .emit = rounded<math::CeilOp>};
  case Rint: return {.function = "rint", .arity = 1, .keepsZero = true,
                     .emit = rounded<math::RoundEvenOp>};
  case Sign: return {.function = "sign", .arity = 1, .keepsZero = true, .emit = signOf};
  case Sqrt: return {.function = "sqrt", .arity = 1, .needsReals = true, .keepsZero = true,
                     .emit = unaryOp<math::SqrtOp>};
  case Exp: return libraryFunction<math::ExpOp>("exp", /*keepsZero=*/false);
  case Log: return libraryFunction<math::LogOp>("log", /*keepsZero=*/false);
  case Tanh: return libraryFunction<math::TanhOp>("tanh", /*keepsZero=*/true);
  case Sin: return libraryFunction<math::SinOp>("sin", /*keepsZero=*/true);
  case Log1p: return libraryFunction<math::Log1pOp>("log1p", /*keepsZero=*/true);
  case Expm1: return libraryFunction<math::ExpM1Op>("expm1", /*keepsZero=*/true);
  case Log2: return libraryFunction<math::Log2Op>("log2", /*keepsZero=*/false);
  case Cos: return libraryFunction<math::CosOp>("cos", /*keepsZero=*/false);
  case Tan: return libraryFunction<math::TanOp>("tan", /*keepsZero=*/true);
  case Atan: return libraryFunction<math::AtanOp>("atan", /*keepsZero=*/true);
  case Erf: return libraryFunction<math::ErfOp>("erf", /*keepsZero=*/true);

  case Argmin:
  case Argmax: return {.arity = 0, .identity = -1, .givesCoordinate = true};
  }
  // clang-format on
}

StringRef libraryFunctionOf(Operation *op) {
  if (isa<math::MathDialect>(op->getDialect()))
    for (Operator each : allOperators())
      if (traitsOf(each).libraryOp == op->getName().getStringRef())
        return traitsOf(each).function;
  return {};
}

TypedAttr identityOf(Operator reduction, Type type) {
  double identity = traitsOf(reduction).identity;
  return type.isInteger(1) ? IntegerAttr::get(type, APInt(1, identity > 0))
                           : numberAttr(type, identity);
}

bool foldsFromIdentity(Operator reduction) {
  OperatorTraits traits = traitsOf(reduction);
  return traits.fold && !traits.ignoresLeft;
}

Type totalTypeOf(Operator reduction, Type type) {
  const runtime::ElementTraits *traits = findElement(type);
  return reduction == Operator::Add && traits
             ? typeOfElement(traits->sum(), type.getContext())
             : type;
}

TypedAttr neutralOf(Operator op, Type type) {
  return foldsFromIdentity(op) && !traitsOf(op).givesTruth
             ? identityOf(op, type)
             : TypedAttr();
}

/// (min, +) distributes only until integers wrap or infinities cancel, and the
/// language licenses regrouping for sums of products alone.
bool distributes(Operator op, Operator reduction) {
  return op == Operator::Mul && reduction == Operator::Add;
}

TypedAttr numberAttr(Type type, double value) {
  if (isa<FloatType>(type))
    return FloatAttr::get(type, value);
  llvm::APSInt whole(type.isIndex() ? 64 : type.getIntOrFloatBitWidth(),
                     /*isUnsigned=*/false);
  bool isExact = false;
  APFloat(value).convertToInteger(whole, APFloat::rmTowardZero, &isExact);
  return IntegerAttr::get(type, whole);
}

} // namespace halley::ta
