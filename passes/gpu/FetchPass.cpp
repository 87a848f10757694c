// Brings a tensor back from the GPU before the host looks into it. Its sizes
// and its number of entries are known without that, so a loop on the GPU copies
// only scalars.
//
//   rt.grid stores ... (%y);  ta.print %y
//   =>  rt.grid stores ... (%y);  rt.fetch %y;  ta.print %y
#include "passes/Passes.h"
#include "passes/support/Flow.h"
#include "passes/support/Statement.h"
#include "passes/support/Target.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_FETCH
#include "passes/Passes.h.inc"

static bool usesGpu(Operation *op) {
  return isOnGpu(op) || isa<rt::GridOp, rt::UploadOp>(op);
}

static bool onlyPassesOn(Operation *op) {
  return isControl(op) ||
         isa<arith::SelectOp, func::ReturnOp, ta::DimOp, ta::NnzOp, ta::KeepOp,
             ta::SaveOp, rt::RetainOp, rt::ReleaseOp>(op);
}

namespace {
struct Fetch : impl::FetchBase<Fetch> {
  void runOnOperation() override {
    SmallVector<Operation *> ops = opsIn<Operation *>(getOperation());
    // A sweep's caller has fetched its arguments, and a host's may be on the
    // GPU.
    if (!TargetDescription::of(getOperation()).hasGpu ||
        (getOperation().isPrivate() && llvm::none_of(ops, usesGpu)))
      return;
    DenseSet<std::pair<Block *, Value>> fetched;
    for (Operation *op : ops)
      for (Value operand : op->getOperands())
        if (isa<ta::TensorType>(operand.getType()) && !usesGpu(op) &&
            !onlyPassesOn(op) &&
            fetched.insert({op->getBlock(), operand}).second) {
          OpBuilder builder(op);
          rt::FetchOp::create(builder, op->getLoc(), operand);
        }
  }
};
} // namespace
} // namespace halley
