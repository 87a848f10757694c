// Makes the work between two readings of the clock run, even if the program
// never uses its result. Only the ends of chains get a ta.keep, so timed
// statements are still fused with each other.
//
//   ta.time; %a = ta.compute; %b = ta.compute(%a); ta.time
//   =>  ta.time; %a = ta.compute; %b = ta.compute(%a); ta.keep %b; ta.time
#include "passes/Passes.h"
#include "passes/support/Timed.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_KEEPTIMED
#include "passes/Passes.h.inc"

/// Whether `op` is work that a clean-up could drop. A declaration is no work,
/// and a loop or a branch is kept by what is kept inside it.
static bool isDroppableWork(Operation *op) {
  return op->getNumResults() == 1 && !op->getResult(0).getType().isIndex() &&
         !op->getResult(0).getType().isInteger(1) &&
         !isa<arith::ConstantOp, arith::IndexCastOp, ta::EmptyOp,
              RegionBranchOpInterface>(op) &&
         wouldOpBeTriviallyDead(op);
}

/// Whether a later timed op of the same block needs the result of `op`.
static bool feedsTimedWork(Operation *op, const TimedOps &timed) {
  return llvm::any_of(op->getUsers(), [&](Operation *user) {
    if (auto statement = user->getParentOfType<ta::StatementOp>())
      user = statement;
    return user->getBlock() == op->getBlock() && timed.contains(user) &&
           isDroppableWork(user);
  });
}

namespace {
struct KeepTimed : impl::KeepTimedBase<KeepTimed> {
  void runOnOperation() override {
    TimedOps timed(getOperation());
    SmallVector<Operation *> ends;
    getOperation().walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (isDroppableWork(op) && timed.contains(op) &&
          !feedsTimedWork(op, timed))
        ends.push_back(op);
      return isa<ta::StatementOp>(op) ? WalkResult::skip()
                                      : WalkResult::advance();
    });
    for (Operation *op : ends) {
      OpBuilder after(op->getNextNode());
      ta::KeepOp::create(after, op->getLoc(), op->getResult(0));
    }
  }
};
} // namespace
} // namespace halley
