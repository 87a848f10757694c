#include "frontend/check/Numbers.h"

#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace halley::frontend {

using enum NumberKind;

NumberKind kindOfKeyword(StringRef keyword) {
  return StringSwitch<NumberKind>(keyword)
      .Case("int", Int)
      .Case("long", Long)
      .Case("float", Float)
      .Default(Double);
}

mlir::Type typeOf(NumberKind kind, mlir::MLIRContext *context) {
  mlir::Builder builder(context);
  if (isInteger(kind))
    return builder.getIntegerType(kind == Int ? 32 : 64);
  return kind == Float ? builder.getF32Type() : builder.getF64Type();
}

ta::TensorType denseTypeOf(mlir::Type element, unsigned rank) {
  return ta::TensorType::inOrder(
      element, SmallVector<ta::LevelKind>(rank, ta::LevelKind::D), indexWidth);
}

NumberKind widen(ta::Operator op, NumberKind left, NumberKind right) {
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

} // namespace halley::frontend
