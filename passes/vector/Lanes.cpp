#include "passes/vector/Lanes.h"

using namespace mlir;

namespace halley {

SmallVector<Value, 2> successorsOf(OpOperand &operand) {
  using Successors = SmallVector<Value, 2>;
  Operation *op = operand.getOwner();
  unsigned number = operand.getOperandNumber();
  if (auto condition = dyn_cast<scf::ConditionOp>(op)) {
    if (number == 0)
      return {};
    scf::WhileOp loop = condition.getParentOp();
    return {loop.getAfterArguments()[number - 1], loop.getResult(number - 1)};
  }
  bool isYield = isa<scf::YieldOp>(op);
  return llvm::TypeSwitch<Operation *, Successors>(isYield ? op->getParentOp()
                                                           : op)
      .Case([&](scf::ForOp loop) {
        unsigned first = isYield ? 0 : loop.getNumControlOperands();
        return number < first
                   ? Successors()
                   : Successors{loop.getRegionIterArg(number - first),
                                loop.getResult(number - first)};
      })
      .Case([&](scf::WhileOp loop) {
        return Successors{loop.getBeforeArguments()[number]};
      })
      .Case([&](scf::IfOp branch) {
        return isYield ? Successors{branch.getResult(number)} : Successors();
      })
      .Default(Successors());
}

Operation *combinerOf(scf::ForOp loop, BlockArgument carried) {
  Operation *op = loop.getTiedLoopYieldedValue(carried)->get().getDefiningOp();
  bool folds =
      isa_and_present<arith::AddFOp, arith::AddIOp, arith::MulFOp,
                      arith::MulIOp, arith::MinimumFOp, arith::MaximumFOp,
                      arith::MinSIOp, arith::MaxSIOp, arith::OrIOp>(op);
  return folds && op->hasOneUse() && carried.hasOneUse() &&
                 *carried.user_begin() == op && op->getBlock() == loop.getBody()
             ? op
             : nullptr;
}

static bool isControl(Operation *op) {
  return isa<scf::ForOp, scf::WhileOp, scf::IfOp, scf::YieldOp,
             scf::ConditionOp>(op);
}

static void propagate(Lanes &lanes, scf::ForOp loop) {
  SmallVector<Value> changed;
  auto raise = [&](Value value, Variation to) {
    if (lanes.of(value) >= to)
      return;
    lanes.variations[value] = to;
    changed.push_back(value);
  };
  raise(loop.getInductionVar(), Variation::Consecutive);
  for (Value carried : loop.getRegionIterArgs())
    raise(carried, Variation::Varying);
  while (!changed.empty())
    for (OpOperand &use : changed.pop_back_val().getUses()) {
      Operation *user = use.getOwner();
      if (user == loop.getBody()->getTerminator())
        continue;
      auto sum = dyn_cast<arith::AddIOp>(user);
      bool staysConsecutive =
          sum && lanes.of(use.get()) == Variation::Consecutive &&
          lanes.isUniform(sum->getOperand(1 - use.getOperandNumber()));
      for (Value next : isControl(user)
                            ? successorsOf(use)
                            : SmallVector<Value, 2>(user->getResults()))
        raise(next,
              staysConsecutive ? Variation::Consecutive : Variation::Varying);
    }
}

static bool admit(Lanes &lanes, Operation *op) {
  auto isUniform = [&](Value value) { return lanes.isUniform(value); };
  lanes.hasInnerLoop |= isa<LoopLikeOpInterface>(op);
  if (isControl(op))
    return llvm::all_of(op->getOpOperands(), [&](OpOperand &operand) {
      return isUniform(operand.get()) || !successorsOf(operand).empty();
    });
  if (auto store = dyn_cast<memref::StoreOp>(op))
    return lanes.of(store.getIndices().front()) == Variation::Consecutive;
  if (llvm::all_of(op->getOperands(), isUniform))
    return wouldOpBeTriviallyDead(op);
  Value result = op->getNumResults() == 1 ? op->getResult(0) : Value();
  if (result && lanes.of(result) == Variation::Varying)
    lanes.widestBytes = std::max(
        lanes.widestBytes, result.getType().isIndex()
                               ? 8
                               : result.getType().getIntOrFloatBitWidth() / 8);
  lanes.hasCall |= isa<math::ExpOp, math::LogOp, math::TanhOp>(op);
  if (auto load = dyn_cast<memref::LoadOp>(op)) {
    lanes.hasGather |=
        lanes.of(load.getIndices().front()) == Variation::Varying;
    return true;
  }
  // These would be taken apart again, lane by lane.
  return op->hasTrait<OpTrait::Vectorizable>() &&
         !isa<arith::RemSIOp, arith::RemFOp, math::PowFOp>(op);
}

std::optional<Lanes> Lanes::analyze(scf::ForOp loop) {
  if (!llvm::all_of(loop.getRegionIterArgs(), [&](BlockArgument carried) {
        return combinerOf(loop, carried);
      }))
    return std::nullopt;
  Lanes lanes;
  propagate(lanes, loop);
  WalkResult walked = loop.getBody()->walk([&](Operation *op) {
    return admit(lanes, op) ? WalkResult::advance() : WalkResult::interrupt();
  });
  return walked.wasInterrupted() ? std::nullopt : std::optional(lanes);
}

} // namespace halley
