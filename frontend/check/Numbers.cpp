#include "frontend/check/Numbers.h"

#include "dialects/ta/Elements.h"

using namespace llvm;

namespace halley::frontend {

using enum NumberKind;

/// For each row of the table of element types.
static constexpr std::array declaredKinds{Int,    Long,   Float,
                                          Double, Cfloat, Complex};
static_assert(declaredKinds.size() == runtime::elementTypes.size());

NumberKind kindOfKeyword(StringRef keyword) {
  for (auto [kind, traits] : zip(declaredKinds, runtime::elementTypes))
    if (keyword == traits.keyword)
      return kind;
  return Double;
}

NumberKind kindOf(mlir::Type element) {
  return kindOfKeyword(ta::findElement(element)->keyword);
}

mlir::Type typeOf(NumberKind kind, mlir::MLIRContext *context) {
  NumberKind declared = kind == Whole       ? Long
                        : kind == Real      ? Double
                        : kind == Imaginary ? Complex
                                            : kind;
  size_t row = find(declaredKinds, declared) - declaredKinds.begin();
  return ta::typeOfElement(runtime::elementTypes[row].element, context);
}

ta::TensorType denseTypeOf(mlir::Type element, unsigned rank) {
  return ta::TensorType::inOrder(
      element, SmallVector<ta::LevelKind>(rank, ta::LevelKind::D), indexWidth);
}

static constexpr int stepsToComplex = int(Complex) - int(Double);

NumberKind partKindOf(NumberKind kind) {
  return isComplex(kind) ? NumberKind(int(kind) - stepsToComplex) : kind;
}

static NumberKind widenParts(ta::Operator op, NumberKind left,
                             NumberKind right) {
  NumberKind widest = std::max(left, right);
  if (ta::traitsOf(op).needsReals)
    widest = std::max(widest, Real);
  auto isDeclaredInteger = [](NumberKind kind) {
    return kind == Int || kind == Long;
  };
  // A real stays adaptable only while it is made of literals alone.
  if (widest == Real && (isDeclaredInteger(left) || isDeclaredInteger(right)))
    return Double;
  return widest;
}

NumberKind widen(ta::Operator op, NumberKind left, NumberKind right) {
  NumberKind part = widenParts(op, partKindOf(left), partKindOf(right));
  return isComplex(left) || isComplex(right) || op == ta::Operator::Compose
             ? NumberKind(int(part) + stepsToComplex)
             : part;
}

} // namespace halley::frontend
