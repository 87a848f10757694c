#include "passes/vector/Lanes.h"

#include "dialects/ta/Operators.h"
#include "passes/vector/CacheLines.h"

using namespace mlir;

namespace halley {

/// Empty unless all that the loop does with `carried` is to fold a term into
/// it.
static std::optional<vector::CombiningKind> foldOf(scf::ForOp loop,
                                                   BlockArgument carried) {
  using enum vector::CombiningKind;
  Operation *op = loop.getTiedLoopYieldedValue(carried)->get().getDefiningOp();
  if (!op)
    return std::nullopt;
  // Several terms may be added in turn.
  for (Value total = carried; total.getDefiningOp() != op;
       total = total.user_begin()->getResult(0))
    if (!total.hasOneUse() ||
        total.user_begin()->getBlock() != loop.getBody() ||
        (*total.user_begin() != op &&
         !(isa<arith::AddFOp>(*total.user_begin()) && isa<arith::AddFOp>(op))))
      return std::nullopt;
  if (!op->hasOneUse())
    return std::nullopt;
  return llvm::TypeSwitch<Operation *, std::optional<vector::CombiningKind>>(op)
      .Case<arith::AddFOp, arith::AddIOp>([](auto) { return ADD; })
      .Case<arith::MulFOp, arith::MulIOp>([](auto) { return MUL; })
      .Case([](arith::MinimumFOp) { return MINIMUMF; })
      .Case([](arith::MaximumFOp) { return MAXIMUMF; })
      .Case([](arith::MinSIOp) { return MINSI; })
      .Case([](arith::MaxSIOp) { return MAXSI; })
      .Case([](arith::OrIOp) { return OR; })
      .Default([](Operation *) { return std::nullopt; });
}

bool shifts(OpOperand &use) {
  Operation *op = use.getOwner();
  if (isa<arith::IndexCastOp>(op))
    return op->getResult(0).getType().isInteger(64) ||
           use.get().getType().isInteger(64);
  return isa<arith::AddIOp>(op) ||
         (isa<arith::SubIOp>(op) && use.getOperandNumber() == 0);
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
      bool staysConsecutive =
          lanes.of(use.get()) == Variation::Consecutive && shifts(use) &&
          llvm::count_if(user->getOperands(),
                         [&](Value v) { return !lanes.isUniform(v); }) == 1;
      for (Value next : isControl(user)
                            ? successorsOf(use)
                            : SmallVector<Value, 2>(user->getResults()))
        raise(next,
              staysConsecutive ? Variation::Consecutive : Variation::Varying);
    }
}

static bool canWiden(const Lanes &lanes, Operation *op) {
  auto isUniform = [&](Value value) { return lanes.isUniform(value); };
  if (isControl(op))
    return llvm::all_of(op->getOpOperands(), [&](OpOperand &operand) {
      return isUniform(operand.get()) || !successorsOf(operand).empty();
    });
  if (auto store = dyn_cast<memref::StoreOp>(op))
    return lanes.of(store.getIndices().front()) == Variation::Consecutive;
  if (llvm::all_of(op->getOperands(), isUniform))
    return wouldOpBeTriviallyDead(op);
  // These would be taken apart again, lane by lane.
  if (isa<arith::DivSIOp, arith::RemSIOp, arith::RemFOp, math::PowFOp,
          math::Atan2Op>(op))
    return false;
  return isa<memref::LoadOp, complex::CreateOp, complex::ReOp, complex::ImOp>(
             op) ||
         op->hasTrait<OpTrait::Vectorizable>();
}

static void noteCosts(Lanes &lanes, Operation *op) {
  lanes.hasInnerLoop |= isa<LoopLikeOpInterface>(op);
  if (isControl(op) || op->getNumResults() != 1 ||
      lanes.of(op->getResult(0)) != Variation::Varying)
    return;
  // A coordinate that is used as a number.
  if (!isa<memref::LoadOp>(op) &&
      llvm::any_of(op->getOperands(), [&](Value operand) {
        return lanes.of(operand) == Variation::Consecutive;
      }))
    lanes.widestBytes = std::max<int64_t>(lanes.widestBytes, 8);
  Type type = op->getResult(0).getType();
  lanes.widestBytes = std::max(lanes.widestBytes, bytesOf(type));
  lanes.hasCall |= !ta::libraryFunctionOf(op).empty();
  if (auto load = dyn_cast<memref::LoadOp>(op))
    lanes.hasGather |=
        lanes.of(load.getIndices().front()) == Variation::Varying;
}

std::optional<Lanes> Lanes::analyze(scf::ForOp loop) {
  Lanes lanes;
  for (BlockArgument carried : loop.getRegionIterArgs()) {
    std::optional<vector::CombiningKind> fold = foldOf(loop, carried);
    if (!fold)
      return std::nullopt;
    lanes.folds[carried] = *fold;
  }
  propagate(lanes, loop);
  WalkResult walked = loop.getBody()->walk([&](Operation *op) {
    if (!canWiden(lanes, op))
      return WalkResult::interrupt();
    noteCosts(lanes, op);
    return WalkResult::advance();
  });
  return walked.wasInterrupted() ? std::nullopt : std::optional(lanes);
}

} // namespace halley
