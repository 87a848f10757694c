// Puts on the GPU all that has work for many threads. What is serial by nature
// stays on the host, as does what only the host's runtime can do.
//
//   it.kernel "y" { it.for %i { ... } }   ta.convert "B" = "A"
//   =>  it.kernel "y" {ta.gpu} { ... }    ta.convert "B" = "A" {ta.gpu}
#include "dialects/it/Domain.h"
#include "dialects/ta/Operators.h"
#include "passes/Passes.h"
#include "passes/support/Explain.h"
#include "passes/support/OuterLoop.h"
#include "passes/support/Statement.h"
#include "passes/support/Target.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_PLACE
#include "passes/Passes.h.inc"

/// Empty if there is none.
static StringRef reasonForHost(it::KernelOp kernel) {
  it::ForOp outer = outerLoopOf(kernel);
  if (!outer || it::hasAtMostOne(outer.getDomain()))
    return "it has no loop for threads to share";
  if (!outer.getInitial().empty() || kernel.defines(outer.getSize()))
    return "each iteration of its outer loop depends on the last";
  if (!it::contains<it::RangeOp>(outer.getDomain()) &&
      llvm::none_of(it::levelsOf(outer.getDomain()), [](it::LevelOp level) {
        return level.getParent().template getDefiningOp<it::RootOp>();
      }))
    return "it walks a single fibre";
  ta::Operator combiner = kernel.getCombinerOrAny();
  rt::Outcome outcome = outcomeOf(kernel);
  if (outcome == rt::Outcome::Accumulates &&
      (!ta::traitsOf(combiner).fold ||
       kernel.getWrite().getValue().getType() != kernel.getFill().getType()))
    return "its updates must be made one after another";
  return {};
}

static bool hasManyThreads(Operation &op) {
  auto kernel = dyn_cast<it::KernelOp>(op);
  return kernel && reasonForHost(kernel).empty();
}

/// Reading or setting one entry costs a launch on the GPU, but a copy of the
/// whole tensor on the host. That is paid once if a loop does nothing but such
/// work.
static StringRef reasonForHostOfEntry(Operation *op) {
  auto loop = op->getParentOfType<LoopLikeOpInterface>();
  bool isSerial = loop && llvm::none_of(loop->getRegions(), [](Region &region) {
                    return llvm::any_of(region.getOps(), hasManyThreads);
                  });
  return isSerial ? "its loop works on one entry at a time" : "";
}

static void place(Operation *op, StringRef label,
                  StringRef reasonForHost = {}) {
  if (!reasonForHost.empty())
    return explain(op->getLoc(), "{0}: runs on the host, as {1}", label,
                   reasonForHost);
  putOnGpu(op);
  explain(op->getLoc(), "{0}: runs on the GPU", label);
}

namespace {
struct Place : impl::PlaceBase<Place> {
  void runOnOperation() override {
    if (!TargetDescription::of(getOperation()).hasGpu)
      return;
    getOperation().walk([](Operation *op) {
      llvm::TypeSwitch<Operation *>(op)
          .Case([](it::KernelOp kernel) {
            // Arithmetic on scalars is no work for either side.
            if (!kernel.getFormat() && opsIn<it::RootOp>(kernel).empty() &&
                opsIn<it::GatherOp>(kernel).empty() &&
                kernel.getOps<it::ForOp>().empty())
              return;
            place(kernel, kernel.getResultName(),
                  kernel.getOps<it::ForOp>().empty()
                      ? reasonForHostOfEntry(kernel)
                      : reasonForHost(kernel));
          })
          .Case(
              [](ta::ConvertOp convert) { place(convert, convert.getLabel()); })
          .Case([&](ta::ShiftOp) { place(op, "shift"); })
          .Case([&](ta::EmptyOp) { putOnGpu(op); })
          .Case(
              [&](ta::SetOp) { place(op, "update", reasonForHostOfEntry(op)); })
          .Case([&](ta::SetSliceOp) {
            place(op, "update", "it changes a slice in place");
          })
          .Case<ta::AlongOp, ta::FactoriseOp, ta::PackOp, ta::UnpackOp>(
              [&](auto) {
                place(op, op->getName().stripDialect(),
                      "the GPU has no kernel for that");
              });
    });
  }
};
} // namespace
} // namespace halley
