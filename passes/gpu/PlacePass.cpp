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
  if (!outer.getInitial().empty() ||
      kernel.getBodyRegion().isAncestor(outer.getSize().getParentRegion()))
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
            place(kernel, kernel.getResultName(), reasonForHost(kernel));
          })
          .Case(
              [](ta::ConvertOp convert) { place(convert, convert.getLabel()); })
          .Case([&](ta::ShiftOp) { place(op, "shift"); })
          .Case([&](ta::EmptyOp) { putOnGpu(op); })
          .Case<ta::SetOp, ta::SetSliceOp>([&](auto) {
            place(op, "update", "it changes one entry or one slice in place");
          })
          .Case<ta::AlongOp, ta::PackOp, ta::UnpackOp>([&](auto) {
            place(op, op->getName().stripDialect(),
                  "the GPU has no kernel for that");
          });
    });
  }
};
} // namespace
} // namespace halley
