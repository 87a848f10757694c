// Marks the loops whose iterations write to different, known positions. Any
// target may run those in any order, as threads or as the lanes of vectors.
//
//   it.for %i ordered { it.for %k ordered { it.write accumulate at[%i] } }
//   =>  it.for %i parallel { it.for %k ordered { it.write accumulate at[%i] } }
#include "passes/Passes.h"

namespace halley {
#define GEN_PASS_DEF_MARKPARALLEL
#include "passes/Passes.h.inc"

namespace {
struct MarkParallel : impl::MarkParallelBase<MarkParallel> {
  void runOnOperation() override {
    getOperation().walk([](it::WriteOp write) {
      for (it::ForOp loop : write.getLoops())
        if (write.isPositional() && write.divides(loop) &&
            loop.getInitial().empty())
          loop.setKind(it::LoopKind::Parallel);
    });
  }
};
} // namespace
} // namespace halley
