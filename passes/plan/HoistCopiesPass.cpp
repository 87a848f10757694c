// Makes a copy once, before a loop, if the loop does not change the copy's
// source. This is loop-invariant code motion for an op that allocates, which
// MLIR's own pass leaves alone.
//
//   scf.for { %T = ta.convert %A {hoistable}; use(%T) }
//   =>  %T = ta.convert %A; scf.for { use(%T) }
#include "passes/Passes.h"
#include "passes/support/Explain.h"
#include "passes/support/Flow.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_HOISTCOPIES
#include "passes/Passes.h.inc"

/// One statement may need the same copy under different subscripts.
static ta::ConvertOp twinBefore(ta::ConvertOp copy) {
  auto twin = dyn_cast_or_null<ta::ConvertOp>(copy->getPrevNode());
  return twin && OperationEquivalence::isEquivalentTo(
                     twin, copy, OperationEquivalence::None)
             ? twin
             : ta::ConvertOp();
}

namespace {
struct HoistCopies : impl::HoistCopiesBase<HoistCopies> {
  void runOnOperation() override {
    using Key = std::tuple<Operation *, Value, Type, Attribute>;
    DenseMap<Key, Value> hoisted;
    getOperation().walk([&](ta::ConvertOp copy) {
      if (ta::ConvertOp twin = twinBefore(copy))
        return IRRewriter(copy).replaceOp(copy, twin);
      Operation *loop =
          outermostLoopWithout(copy.getSource(), copy->getBlock());
      if (!loop || !copy.getHoistable())
        return;
      explain(copy.getLoc(), "{0}: made once, before the loop in line {1}",
              copy.getLabel(), lineOf(loop->getLoc()));
      auto [earlier, isNew] = hoisted.try_emplace(
          {loop, copy.getSource(), copy.getType(), copy.getFromAttr()}, copy);
      IRRewriter rewriter(copy);
      if (isNew)
        rewriter.moveOpBefore(copy, loop);
      else
        rewriter.replaceOp(copy, earlier->second);
    });
  }
};
} // namespace
} // namespace halley
