// Searches for a subscript that is out of range once, before the loops that do
// not change the subscripts. The check of what was found stays in its place, so
// the error comes when it would have, and only if the statement is reached.
//
//   scf.for { %stray = ta.compute { p[i] outside x };  ta.check none %stray }
//   =>  %stray = ta.compute { p[i] outside x }
//       scf.for { ta.check none %stray }
#include "passes/Passes.h"
#include "passes/support/Explain.h"
#include "passes/support/Statement.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_HOISTCHECKS
#include "passes/Passes.h.inc"

static bool feedsOnlyChecks(Operation *op) {
  return llvm::all_of(op->getUsers(), [](Operation *user) {
    return isa<ta::CheckOp>(user) ||
           (isa<arith::CmpIOp>(user) && feedsOnlyChecks(user));
  });
}

/// Whether `value` is from outside `loop`, once the arithmetic that the loop
/// does not change has moved out.
static bool moveOut(Value value, LoopLikeOpInterface loop) {
  if (loop.isDefinedOutsideOfLoop(value))
    return true;
  Operation *op = value.getDefiningOp();
  if (!op || !isPure(op) || op->getNumRegions() > 0 ||
      !llvm::all_of(op->getOperands(),
                    [&](Value operand) { return moveOut(operand, loop); }))
    return false;
  loop.moveOutOfLoop(op);
  return true;
}

/// What the checks on the way to `op` demand of values from outside `loop`.
/// Without that, as with sizes that disagree, `op` might read out of bounds.
static Value emitPremise(Operation *op, LoopLikeOpInterface loop) {
  OpBuilder builder(loop);
  Value holds = arith::ConstantIntOp::create(builder, op->getLoc(), 1, 1);
  for (; op != loop; op = op->getParentOp())
    for (Operation &earlier :
         llvm::make_range(op->getBlock()->begin(), op->getIterator()))
      if (auto check = dyn_cast<ta::CheckOp>(earlier);
          check && moveOut(check.getCondition(), loop))
        holds = builder.createOrFold<arith::AndIOp>(
            op->getLoc(), check.getCondition(), holds);
  return holds;
}

/// A loop that reads the clock must pay for each check each time.
static bool canLeave(ta::ComputeOp search, LoopLikeOpInterface loop) {
  llvm::SetVector<Value> inputs;
  getUsedValuesDefinedAbove(search.getBodyRegion(), inputs);
  return opsIn<ta::TimeOp>(loop).empty() &&
         llvm::all_of(inputs, [&](Value v) { return moveOut(v, loop); });
}

static void hoist(ta::ComputeOp search) {
  LoopLikeOpInterface outermost;
  for (auto loop = search->getParentOfType<LoopLikeOpInterface>();
       loop && canLeave(search, loop);
       loop = loop->getParentOfType<LoopLikeOpInterface>())
    outermost = loop;
  if (!outermost)
    return;
  Location loc = search.getLoc();
  explain(loc, "{0}: made once, before the loop in line {1}",
          ta::resultNameOf(search.getLabel()), lineOf(outermost.getLoc()));
  Value premise = emitPremise(search, outermost);
  if (matchPattern(premise, m_One()))
    return outermost.moveOutOfLoop(search);

  OpBuilder builder(outermost);
  Value unneeded = arith::ConstantOp::create(builder, loc, search.getFill());
  auto guarded = scf::IfOp::create(builder, loc, search.getType(), premise,
                                   /*withElseRegion=*/true);
  search->replaceAllUsesWith(guarded);
  builder.setInsertionPointToEnd(guarded.elseBlock());
  scf::YieldOp::create(builder, loc, unneeded);
  builder.setInsertionPointToEnd(guarded.thenBlock());
  search->moveBefore(scf::YieldOp::create(builder, loc, search.getResult()));
}

namespace {
struct HoistChecks : impl::HoistChecksBase<HoistChecks> {
  void runOnOperation() override {
    for (ta::ComputeOp search : opsIn<ta::ComputeOp>(getOperation()))
      if (!isa<ta::TensorType>(search.getType()) && feedsOnlyChecks(search) &&
          !search.getOps<ta::ReduceOp>().empty())
        hoist(search);
  }
};
} // namespace
} // namespace halley
