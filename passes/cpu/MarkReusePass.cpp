// Lets a result that is assembled share index arrays after all, where that
// shows only at run time: an operand's, if it turns out to have the same
// entries, or its own from the last run, if what they follow from has not
// changed.
//
//   scf.for { %C = it.kernel { for i, j in union(A[i], B[i]) } }
//   =>  scf.for { %C = it.kernel reuse history { ... } }
#include "passes/Passes.h"
#include "passes/support/Explain.h"
#include "passes/support/ReusePlan.h"
#include "passes/support/Statement.h"
#include "passes/support/Target.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_MARKREUSE
#include "passes/Passes.h.inc"

/// A product that is made in strips is worth holding whole only so that its
/// user's pattern is known too.
static bool helpsItsUser(it::KernelOp deferred) {
  auto user = deferred->user_begin()->getParentOfType<it::KernelOp>();
  ReusePlan plan(user);
  return plan.repeats && !plan.values.contains(deferred);
}

static void markReuse(it::KernelOp kernel) {
  it::WriteOp write = kernel.getWrite();
  // A list of coordinates needs no tensor at all in a sweep.
  if (!write || isOnGpu(kernel) || write.isPositional() ||
      kernel.getFormat().isDense() || kernel.getLargest() ||
      (kernel->hasOneUse() && isa<ta::UnpackOp>(*kernel->user_begin())) ||
      (kernel.getDeferred() && !helpsItsUser(kernel)))
    return;
  kernel.setReuse(mayRepeat(kernel) ? it::Reuse::History : it::Reuse::Operands);
  ReusePlan plan(kernel);
  // A replay must give even a zero the same sign.
  for (Operation *step : plan.steps)
    if (auto real = dyn_cast<arith::ArithFastMathInterface>(step))
      step->setAttr(real.getFastMathAttrName(),
                    arith::FastMathFlagsAttr::get(step->getContext(),
                                                  arith::FastMathFlags::none));
  if (plan.isEntrywise)
    explain(
        kernel.getLoc(),
        "{0}: operands that turn out to have the same entries are not merged",
        kernel.getResultName());
  if (plan.repeats)
    explain(kernel.getLoc(),
            "{0}: while its operands' patterns{1} stay the same, it keeps its "
            "own{2}",
            kernel.getResultName(),
            plan.values.empty() ? "" : " and the values that place its entries",
            plan.refill == rt::Refill::None ? ""
                                            : ", and only values are computed");
}

namespace {
struct MarkReuse : impl::MarkReuseBase<MarkReuse> {
  void runOnOperation() override {
    SmallVector<it::KernelOp> kernels = opsIn<it::KernelOp>(getOperation());
    llvm::for_each(llvm::reverse(kernels), markReuse);
  }
};
} // namespace
} // namespace halley
