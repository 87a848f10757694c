// The operator table. To add an operator, name it in TABase.td, and give it the
// record here that the C++ compiler then asks for.
#include "dialects/ta/Complex.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

#include "dialects/ta/Elements.h"

#include <limits>
#include <numbers>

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
static OperatorTraits comparison(OperatorTraits::Emit emitComplex = nullptr) {
  return {.givesTruth = true,
          .emit = [](Arithmetic &a, Value x,
                     Value y) { return a.compare(onReals, onIntegers, x, y); },
          .emitComplex = emitComplex};
}

/// A function of the C library, which has the same name in a program.
template <typename Op>
static OperatorTraits
libraryFunction(StringRef name, bool keepsZero, OperatorTraits::Derive slopes,
                OperatorTraits::Emit emitComplex = nullptr) {
  return {.function = name,
          .arity = 1,
          .needsReals = true,
          .keepsZero = keepsZero,
          .isCostly = true,
          .libraryOp = Op::getOperationName(),
          .emit = unaryOp<Op>,
          .emitComplex = emitComplex,
          .slopes = slopes};
}

/// For an operator that does not look into its operands' parts.
static OperatorTraits onAnyNumber(OperatorTraits traits) {
  traits.emitComplex = traits.emit;
  return traits;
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

/// 0 and NaN stay as they are, by a product whose slope is 0.
static Value signOf(Arithmetic &a, Value x, Value) {
  Value zero = a.number(x.getType(), 0);
  auto choose = [&](Value low, Value high, double sign, Value otherwise) {
    return a.make<arith::SelectOp>(a.compare(arith::CmpFPredicate::OLT,
                                             arith::CmpIPredicate::slt, low,
                                             high),
                                   a.number(x.getType(), sign), otherwise);
  };
  return choose(x, zero, -1,
                choose(zero, x, 1,
                       a.byType<arith::MulFOp, arith::MulIOp>(
                           x, zero, FastMathFlags::none)));
}

static Value alwaysOne(Arithmetic &a, Value x, Value) {
  return a.number(IntegerType::get(x.getContext(), 32), 1);
}

static Value alwaysZero(Arithmetic &a, Value x, Value) {
  return a.number(x.getType(), 0);
}

static Value angleOf(Arithmetic &a, Value x, Value) {
  return a.make<math::Atan2Op>(a.number(x.getType(), 0), x);
}

/// The derivatives by x and by y, of z = x op y.
#define SLOPES(...)                                                            \
  []() -> Slopes {                                                             \
    [[maybe_unused]] Slope x(Slope::Left), y(Slope::Right), z(Slope::Result);  \
    return {__VA_ARGS__};                                                      \
  }

// NOLINTNEXTLINE(readability-function-size): a table.
OperatorTraits traitsOf(Operator op) {
  using enum Operator;
  using namespace arith;
  namespace f = formulas;
  using Real = CmpFPredicate;
  using Whole = CmpIPredicate;
  constexpr double infinity = std::numeric_limits<double>::infinity();
  constexpr FastMathFlags nsz = FastMathFlags::nsz;
  // clang-format off
  switch (op) {
  case Add: return {.symbol = "+", .fold = Fold::Add, .emit = byType<AddFOp, AddIOp, nsz>,
                    .emitComplex = f::emit<f::add>, .slopes = SLOPES(1, 1)};
  case Sub: return {.symbol = "-", .emit = byType<SubFOp, SubIOp>,
                    .emitComplex = f::emit<f::subtract>, .slopes = SLOPES(1, -1)};
  // Only a reduction's add also says `contract`, so only it fuses.
  case Mul: return {.symbol = "*", .fold = Fold::Mul, .identity = 1,
                    .emit = byType<MulFOp, MulIOp, FastMathFlags::contract>,
                    .emitComplex = f::emit<f::multiply>, .slopes = SLOPES(y, x)};
  case Div: return {.symbol = "/", .needsReals = true, .emit = binaryOp<DivFOp>,
                    .emitComplex = f::emit<f::divide>, .slopes = SLOPES(1 / y, -1 * z / y)};
  case Quot: return {.isCostly = true, .emit = quotientOf};
  case Rem: return {.isCostly = true, .emit = remainderOf,
                    .slopes = SLOPES(1, {Rint, {(z - x) / y}})};
  case Pow: return {.needsReals = true, .isCostly = true, .emit = binaryOp<math::PowFOp>,
                    .emitComplex = f::emit<f::pow>,
                    .slopes = SLOPES(y * Slope(Pow, {x, y - (y != 0)}), z * Slope(Log, {x + (x == 0)}))};
  case Min: return {.symbol = "min", .fold = Fold::Min, .identity = infinity,
                    .emit = byType<MinimumFOp, MinSIOp, nsz>,
                    .slopes = SLOPES((x < y) + 0.5 * (x == y), (y < x) + 0.5 * (x == y))};
  case Max: return {.symbol = "max", .fold = Fold::Max, .identity = -infinity,
                    .emit = byType<MaximumFOp, MaxSIOp, nsz>,
                    .slopes = SLOPES((y < x) + 0.5 * (x == y), (x < y) + 0.5 * (x == y))};
  case First: return onAnyNumber({.symbol = "first", .ignoresRight = true, .emit = leftOperand,
                                  .slopes = SLOPES(1, 0)});
  case Second: return onAnyNumber({.symbol = "second", .ignoresLeft = true, .emit = rightOperand,
                                   .slopes = SLOPES(0, 1)});
  case Pair: return onAnyNumber({.symbol = "pair", .givesTruth = true, .ignoresLeft = true,
                                 .ignoresRight = true, .emit = alwaysOne});
  case And: return onAnyNumber({.symbol = "and", .fold = Fold::And, .identity = 1,
                                .givesTruth = true, .emit = logical<AndIOp>});
  case Or: return onAnyNumber({.symbol = "or", .fold = Fold::Or, .givesTruth = true,
                               .emit = logical<OrIOp>});
  case Any: return onAnyNumber({.symbol = "any", .fold = Fold::Any, .ignoresLeft = true,
                                .emit = rightOperand});
  // complex(a, b), once both are cast to its type.
  case Compose: return {.needsReals = true, .emitComplex = f::emit<f::compose>};

  case Lt: return comparison<Real::OLT, Whole::slt>();
  case Le: return comparison<Real::OLE, Whole::sle>();
  case Gt: return comparison<Real::OGT, Whole::sgt>();
  case Ge: return comparison<Real::OGE, Whole::sge>();
  case Eq: return comparison<Real::OEQ, Whole::eq>(f::emit<f::equal>);
  case Ne: return comparison<Real::UNE, Whole::ne>(f::emit<f::unequal>);
  // For integers: 0 <= x < y.
  case Ult: return comparison<Real::OLT, Whole::ult>();

  // From a complex number to any other, a cast takes the real part.
  case Cast: return onAnyNumber({.arity = 1, .keepsZero = true, .emit = leftOperand,
                                 .slopes = SLOPES(1)});
  case Neg: return {.arity = 1, .keepsZero = true, .emit = negation,
                    .emitComplex = f::emit<f::negate>, .slopes = SLOPES(-1)};
  case Abs: return {.function = "abs", .arity = 1, .givesReal = true, .keepsZero = true,
                    .emit = magnitude, .emitComplex = f::emit<f::abs>,
                    .slopes = SLOPES(Slope(Sign, {x}))};
  case Re: return {.function = "real", .arity = 1, .givesReal = true, .keepsZero = true,
                   .emit = leftOperand, .emitComplex = f::emit<f::real>, .slopes = SLOPES(1)};
  case Im: return {.function = "imag", .arity = 1, .givesReal = true, .keepsZero = true,
                   .emit = alwaysZero, .emitComplex = f::emit<f::imag>, .slopes = SLOPES(0)};
  case Conj: return {.function = "conj", .arity = 1, .keepsZero = true, .emit = leftOperand,
                     .emitComplex = f::emit<f::conj>, .slopes = SLOPES(1)};
  case Angle: return {.function = "angle", .arity = 1, .needsReals = true, .givesReal = true,
                      .isCostly = true, .emit = angleOf, .emitComplex = f::emit<f::angle>,
                      .slopes = SLOPES(0)};
  case Floor: return {.function = "floor", .arity = 1, .keepsZero = true,
                      .emit = rounded<math::FloorOp>, .slopes = SLOPES(0)};
  case Ceil: return {.function = "ceil", .arity = 1, .keepsZero = true,
                     .emit = rounded<math::CeilOp>, .slopes = SLOPES(0)};
  case Rint: return {.function = "rint", .arity = 1, .keepsZero = true,
                     .emit = rounded<math::RoundEvenOp>, .slopes = SLOPES(0)};
  case Sign: return {.function = "sign", .arity = 1, .keepsZero = true, .emit = signOf,
                     .slopes = SLOPES(0)};
  case Sqrt: return {.function = "sqrt", .arity = 1, .needsReals = true, .keepsZero = true,
                     .emit = unaryOp<math::SqrtOp>, .emitComplex = f::emit<f::sqrt>,
                     .slopes = SLOPES(0.5 / z)};
  case Exp: return libraryFunction<math::ExpOp>("exp", /*keepsZero=*/false,
      SLOPES(z), f::emit<f::exp>);
  case Log: return libraryFunction<math::LogOp>("log", /*keepsZero=*/false,
      SLOPES(1 / x), f::emit<f::log>);
  case Tanh: return libraryFunction<math::TanhOp>("tanh", /*keepsZero=*/true,
      SLOPES(1 - z * z), f::emit<f::tanh>);
  case Sin: return libraryFunction<math::SinOp>("sin", /*keepsZero=*/true,
      SLOPES(Slope(Cos, {x})), f::emit<f::sin>);
  case Log1p: return libraryFunction<math::Log1pOp>("log1p", /*keepsZero=*/true,
      SLOPES(1 / (1 + x)));
  case Expm1: return libraryFunction<math::ExpM1Op>("expm1", /*keepsZero=*/true,
      SLOPES(Slope(Exp, {x})));
  case Log2: return libraryFunction<math::Log2Op>("log2", /*keepsZero=*/false,
      SLOPES(std::numbers::log2e / x));
  case Cos: return libraryFunction<math::CosOp>("cos", /*keepsZero=*/false,
      SLOPES(-1 * Slope(Sin, {x})), f::emit<f::cos>);
  case Tan: return libraryFunction<math::TanOp>("tan", /*keepsZero=*/true,
      SLOPES(1 + z * z));
  case Atan: return libraryFunction<math::AtanOp>("atan", /*keepsZero=*/true,
      SLOPES(1 / (1 + x * x)));
  case Erf: return libraryFunction<math::ErfOp>("erf", /*keepsZero=*/true,
      SLOPES(2 * std::numbers::inv_sqrtpi * Slope(Exp, {-1 * x * x})));

  case Argmin:
  case Argmax: return {.arity = 0, .identity = -1, .givesCoordinate = true};
  }
  // clang-format on
}

#undef SLOPES

static std::optional<Operator> libraryOperatorOf(Operation *op) {
  if (isa<math::MathDialect>(op->getDialect()))
    for (Operator each : allOperators())
      if (traitsOf(each).libraryOp == op->getName().getStringRef())
        return each;
  return std::nullopt;
}

std::optional<Operator> operatorOf(Operation *op) {
  using enum Operator;
  return llvm::TypeSwitch<Operation *, std::optional<Operator>>(op)
      .Case([](arith::AddFOp) { return Add; })
      .Case([](arith::SubFOp) { return Sub; })
      .Case([](arith::MulFOp) { return Mul; })
      .Case([](arith::DivFOp) { return Div; })
      .Case([](arith::RemFOp) { return Rem; })
      .Case([](arith::MinimumFOp) { return Min; })
      .Case([](arith::MaximumFOp) { return Max; })
      .Case([](arith::NegFOp) { return Neg; })
      .Case<arith::ExtFOp, arith::TruncFOp>([](auto) { return Cast; })
      .Case([](math::PowFOp) { return Pow; })
      .Case([](math::AbsFOp) { return Abs; })
      .Case([](math::SqrtOp) { return Sqrt; })
      .Case([](math::FloorOp) { return Floor; })
      .Case([](math::CeilOp) { return Ceil; })
      .Case([](math::RoundEvenOp) { return Rint; })
      .Case([](math::Atan2Op) { return Angle; })
      .Default(libraryOperatorOf);
}

StringRef libraryFunctionOf(Operation *op) {
  std::optional<Operator> found = libraryOperatorOf(op);
  return found ? traitsOf(*found).function : "";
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
  if (auto complex = dyn_cast<ComplexType>(type))
    return complex::NumberAttr::get(complex, value, 0);
  if (isa<FloatType>(type))
    return FloatAttr::get(type, value);
  llvm::APSInt whole(type.isIndex() ? 64 : type.getIntOrFloatBitWidth(),
                     /*isUnsigned=*/false);
  bool isExact = false;
  APFloat(value).convertToInteger(whole, APFloat::rmTowardZero, &isExact);
  return IntegerAttr::get(type, whole);
}

TypedAttr convertAttr(TypedAttr number, Type type) {
  if (auto both = dyn_cast<complex::NumberAttr>(number))
    return complex::NumberAttr::get(cast<ComplexType>(type),
                                    both.getReal().convertToDouble(),
                                    both.getImag().convertToDouble());
  return numberAttr(type, cast<FloatAttr>(number).getValueAsDouble());
}

TypedAttr constantOf(Value value) {
  if (TypedAttr known; matchPattern(value, m_Constant(&known)))
    return known;
  FloatAttr real, imaginary;
  if (!matchPattern(value, m_Op<complex::CreateOp>(m_Constant(&real),
                                                   m_Constant(&imaginary))))
    return {};
  return complex::NumberAttr::get(cast<ComplexType>(value.getType()),
                                  real.getValueAsDouble(),
                                  imaginary.getValueAsDouble());
}

SmallVector<TypedAttr, 2> partsOf(TypedAttr number) {
  auto both = dyn_cast<complex::NumberAttr>(number);
  if (!both)
    return {number};
  Type part = partTypeOf(both.getType());
  return {FloatAttr::get(part, both.getReal()),
          FloatAttr::get(part, both.getImag())};
}

} // namespace halley::ta
