#include "passes/Passes.h"
#include "passes/algebra/Statement.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_MARKTIMED
#include "passes/Passes.h.inc"

namespace {
struct MarkTimed : impl::MarkTimedBase<MarkTimed> {
  using MarkTimedBase::MarkTimedBase;

  void runOnOperation() override {
    // A loop that reads the clock puts all of its body between two readings.
    Operation *first = nullptr, *last = nullptr;
    getOperation().walk([&](ta::TimeOp reading) {
      last = getOperation().getBody().findAncestorOpInRegion(*reading);
      first = first ? first : last;
    });
    if (first)
      for (Operation &op :
           llvm::make_range(first->getIterator(), ++last->getIterator()))
        op.walk([](ta::ComputeOp statement) { statement.setTimed(true); });
    if (keepUnused)
      for (ta::ComputeOp statement : statementsIn(getOperation()))
        if (statement->use_empty())
          statement.setTimed(true);
  }
};
} // namespace
} // namespace halley
