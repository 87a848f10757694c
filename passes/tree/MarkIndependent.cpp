#include "dialects/ta/Operators.h"
#include "passes/Passes.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_MARKINDEPENDENT
#include "passes/Passes.h.inc"

namespace {
struct MarkIndependent : impl::MarkIndependentBase<MarkIndependent> {
  void runOnOperation() override {
    getOperation().walk([](it::ForOp loop) {
      std::optional<ta::Operator> reduction = loop.getReduction();
      it::WriteOp write = loop->getParentOfType<it::KernelOp>().getWrite();
      loop.setIndependent(reduction
                              ? ta::foldsFromIdentity(*reduction)
                              : write.isPositional() && write.divides(loop));
    });
  }
};
} // namespace
} // namespace halley
