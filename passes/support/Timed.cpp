#include "passes/support/Timed.h"

#include "dialects/ta/TA.h"

using namespace mlir;

namespace halley {

TimedOps::TimedOps(func::FuncOp function) {
  function.walk([&](ta::TimeOp reading) {
    last = function.front().findAncestorOpInBlock(*reading);
    first = first ? first : last;
  });
}

bool TimedOps::contains(Operation *op) const {
  Operation *top =
      first ? first->getBlock()->findAncestorOpInBlock(*op) : nullptr;
  return top && !top->isBeforeInBlock(first) && !last->isBeforeInBlock(top);
}

} // namespace halley
