// Spares a product the values of a matrix, which are two thirds of its bytes,
// if they turn out to be all the same, as in an unweighted graph. The kernel
// gets a second form that reads one of them. Both do the same arithmetic.
//
//   scf.for { it.kernel { for i, j in A[i] { it.load %A } } }
//   =>  scf.for { it.kernel { for i, j in A[i] { it.load %A uniform } } }
#include "passes/Passes.h"
#include "passes/support/Explain.h"
#include "passes/support/ReusePlan.h"
#include "passes/support/Statement.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_MARKUNIFORM
#include "passes/Passes.h.inc"

/// Whether its loop walks whole fibres, and does so little else that memory may
/// be what it waits for.
static bool isStreamed(it::LoadOp load) {
  auto loop = dyn_cast<it::ForOp>(load->getParentOp());
  auto outer = loop ? dyn_cast<it::ForOp>(loop->getParentOp()) : nullptr;
  return outer && outer.getPart() && loop.getOps<it::ForOp>().empty() &&
         loop.getDomain().getDefiningOp<it::LevelOp>() &&
         load.getCursor() == loop.getCursors().front();
}

static void markUniform(it::KernelOp kernel) {
  it::WriteOp write = kernel.getWrite();
  if (!kernel.getPart() || !write || !write.isPositional() ||
      !kernel.getFormat().isDense() || !mayRepeat(kernel))
    return;
  for (it::LoadOp load : opsIn<it::LoadOp>(kernel))
    if (load.getTensor() == kernel.getPart().getWeights() && isStreamed(load)) {
      load.setUniform(true);
      return explain(
          kernel.getLoc(),
          "{0}: once it repeats, values that are all the same are not read",
          kernel.getResultName());
    }
}

namespace {
struct MarkUniform : impl::MarkUniformBase<MarkUniform> {
  void runOnOperation() override { getOperation().walk(markUniform); }
};
} // namespace
} // namespace halley
