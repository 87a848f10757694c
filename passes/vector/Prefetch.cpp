#include "passes/Passes.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_PREFETCH
#include "passes/Passes.h.inc"

static constexpr int64_t lineBytes = 64;
/// Entries ahead, in a loop with short passes and in one around other loops.
static constexpr int64_t farAhead = 24, nearAhead = 6;
/// Into L2, which keeps more misses in flight than L1 does.
static constexpr unsigned secondLevel = 2;

/// The load of a loop's coordinate that `position` is computed from, if any.
static memref::LoadOp findCoordinate(Value position, scf::ForOp &loop) {
  Operation *op = position.getDefiningOp();
  if (auto load = dyn_cast_or_null<memref::LoadOp>(op)) {
    loop = scf::getForInductionVarOwner(load.getIndices().front());
    return loop ? load : memref::LoadOp();
  }
  if (!isa_and_present<arith::AddIOp, arith::MulIOp, arith::IndexCastOp>(op))
    return {};
  memref::LoadOp deepest;
  for (Value operand : op->getOperands()) {
    scf::ForOp owner;
    memref::LoadOp load = findCoordinate(operand, owner);
    if (load && (!deepest || loop->isProperAncestor(owner)))
      std::tie(deepest, loop) = std::pair(load, owner);
  }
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

static bool hasSparseLoopInside(scf::ForOp loop) {
  return llvm::any_of(loop.getOps<scf::ForOp>(), [](scf::ForOp inner) {
    return matchPattern(inner.getStep(), m_One()) &&
           inner.getLowerBound().getDefiningOp<arith::IndexCastOp>();
  });
}

static void prefetch(Operation *gather, Value array, Value position) {
  auto type = cast<VectorType>(gather->getResult(0).getType());
  int64_t perLine = lineBytes * 8 / type.getElementTypeBitWidth();
  scf::ForOp loop;
  memref::LoadOp coordinate = findCoordinate(position, loop);
  if (!coordinate || 2 * type.getNumElements() < perLine)
    return;
  ImplicitLocOpBuilder builder(gather->getLoc(), gather);
  auto plus = [&](Value value, int64_t offset) {
    return builder.createOrFold<arith::AddIOp>(
        value, arith::ConstantIndexOp::create(builder, offset));
  };
  Value crd = coordinate.getMemRef();
  Value ahead = arith::MinSIOp::create(
      builder,
      plus(loop.getInductionVar(),
           hasSparseLoopInside(loop) ? nearAhead : farAhead),
      plus(memref::DimOp::create(builder, crd, 0), -1));
  IRMapping mapping;
  mapping.map(coordinate.getResult(), memref::LoadOp::create(builder, crd, ahead).getResult());
  Value row = recompute(builder, position, loop, mapping);
  for (int64_t offset = 0; offset < type.getNumElements(); offset += perLine)
    memref::PrefetchOp::create(builder, array, plus(row, offset),
                               /*isWrite=*/false, secondLevel,
                               /*isDataCache=*/true);
}

namespace {
struct Prefetch : impl::PrefetchBase<Prefetch> {
  void runOnOperation() override {
    getOperation().walk([](Operation *op) {
      llvm::TypeSwitch<Operation *>(op)
          .Case<vector::LoadOp, vector::MaskedLoadOp>([](auto load) {
            prefetch(load, load.getBase(), load.getIndices().front());
          });
    });
  }
};
} // namespace
} // namespace halley
