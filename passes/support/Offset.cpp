#include "passes/support/Offset.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;

namespace halley {

/// A value, or null for 0, and a constant that is added to it.
static std::pair<Value, int64_t> splitOffset(Value value) {
  auto small = [](Value operand) {
    std::optional<int64_t> known = getConstantIntValue(operand);
    return known && llvm::isInt<31>(*known) ? known : std::nullopt;
  };
  if (std::optional<int64_t> known = small(value))
    return {Value(), *known};
  Operation *op = value.getDefiningOp();
  if (isa_and_present<arith::IndexCastOp, arith::ExtSIOp>(op))
    return splitOffset(op->getOperand(0));
  if (isa_and_present<arith::AddIOp, arith::SubIOp>(op))
    if (std::optional<int64_t> known = small(op->getOperand(1))) {
      auto [base, offset] = splitOffset(op->getOperand(0));
      return {base, offset + (isa<arith::AddIOp>(op) ? *known : -*known)};
    }
  return {value, 0};
}

std::optional<int64_t> distanceBetween(Value a, Value b) {
  auto [first, second] = std::pair(splitOffset(a), splitOffset(b));
  if (first.first != second.first)
    return std::nullopt;
  return first.second - second.second;
}

} // namespace halley
