#include "dialects/ta/Operators.h"

#include "dialects/ta/Elements.h"

#include <limits>

using namespace mlir;

namespace halley::ta {

static constexpr double infinity = std::numeric_limits<double>::infinity();

OperatorTraits traitsOf(Operator op) {
  using enum Operator;
  switch (op) {
  case Add:
  case Mul:
  case Min:
  case Max:
    return {.isBinary = true, .reduces = true};
  case Sub:
    return {.isBinary = true};
  case Div:
    return {.isBinary = true, .needsReals = true};
  case Rem:
    return {.isBinary = true, .isCostly = true};
  case Pow:
    return {.isBinary = true, .needsReals = true, .isCostly = true};
  case First:
    return {.isBinary = true, .ignoresRight = true};
  case Second:
    return {.isBinary = true, .ignoresLeft = true};
  case Pair:
    return {.isBinary = true,
            .givesTruth = true,
            .ignoresLeft = true,
            .ignoresRight = true};
  case And:
  case Or:
    return {.isBinary = true, .reduces = true, .givesTruth = true};
  case Any:
    return {.isBinary = true, .reduces = true, .ignoresLeft = true};
  case Lt:
  case Le:
  case Gt:
  case Ge:
  case Eq:
  case Ne:
    return {.isBinary = true, .givesTruth = true};
  case Neg:
  case Abs:
  case Floor:
  case Cast:
    return {.isUnary = true};
  case Sqrt:
    return {.isUnary = true, .needsReals = true};
  case Exp:
  case Log:
  case Tanh:
    return {.isUnary = true, .needsReals = true, .isCostly = true};
  case Argmin:
  case Argmax:
    return {.reduces = true, .givesCoordinate = true};
  }
  llvm_unreachable("every operator is listed");
}

TypedAttr identityOf(Operator reduction, Type type) {
  using enum Operator;
  switch (reduction) {
  case Mul:
  case And:
    return numberAttr(type, 1);
  case Min:
    return numberAttr(type, infinity);
  case Max:
    return numberAttr(type, -infinity);
  default:
    return numberAttr(type, traitsOf(reduction).givesCoordinate ? -1 : 0);
  }
}

bool foldsFromIdentity(Operator reduction) {
  OperatorTraits traits = traitsOf(reduction);
  return traits.reduces && !traits.givesCoordinate && !traits.ignoresLeft;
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
