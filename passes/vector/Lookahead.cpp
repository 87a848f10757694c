#include "passes/vector/Lookahead.h"

using namespace mlir;

namespace halley {

std::optional<WalkedCoordinate> findWalkedCoordinate(Value position) {
  Operation *op = position.getDefiningOp();
  if (auto load = dyn_cast_or_null<memref::LoadOp>(op))
    if (scf::ForOp loop =
            scf::getForInductionVarOwner(load.getIndices().front()))
      return WalkedCoordinate{loop, load};
  if (!isa_and_present<arith::AddIOp, arith::MulIOp, arith::ExtSIOp,
                       arith::IndexCastOp>(op))
    return std::nullopt;
  std::optional<WalkedCoordinate> deepest;
  for (Value operand : op->getOperands())
    if (std::optional<WalkedCoordinate> found = findWalkedCoordinate(operand);
        found && (!deepest || deepest->loop->isProperAncestor(found->loop)))
      deepest = found;
  return deepest;
}

/// `value`, with the loads in `mapping` replaced.
static Value recompute(OpBuilder &builder, Value value, scf::ForOp loop,
                       IRMapping &mapping) {
  Operation *op = value.getDefiningOp();
  if (mapping.contains(value) || !op || !loop->isProperAncestor(op) ||
      !isa<arith::ArithDialect>(op->getDialect()))
    return mapping.lookupOrDefault(value);
  for (Value operand : op->getOperands())
    recompute(builder, operand, loop, mapping);
  return builder.clone(*op, mapping)->getResult(0);
}

Value emitAhead(IndexBuilder &builder, Value position, WalkedCoordinate walked,
                int64_t distance) {
  Value crd = walked.load.getMemRef();
  Value last = builder.add(builder.lengthOf(crd), -1);
  Value ahead =
      builder.min(builder.add(walked.loop.getInductionVar(), distance), last);
  IRMapping mapping;
  mapping.map(walked.load.getResult(), builder.load(crd, ahead));
  return recompute(builder, position, walked.loop, mapping);
}

} // namespace halley
