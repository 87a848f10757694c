#include "passes/support/Flow.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace halley {

bool isControl(Operation *op) {
  return isa<scf::ForOp, scf::WhileOp, scf::IfOp, scf::YieldOp,
             scf::ConditionOp>(op);
}

SmallVector<Value, 2> successorsOf(OpOperand &operand) {
  using Successors = SmallVector<Value, 2>;
  Operation *op = operand.getOwner();
  unsigned number = operand.getOperandNumber();
  if (auto condition = dyn_cast<scf::ConditionOp>(op)) {
    if (number == 0)
      return {};
    scf::WhileOp loop = condition.getParentOp();
    return {loop.getAfterArguments()[number - 1], loop.getResult(number - 1)};
  }
  bool isYield = isa<scf::YieldOp>(op);
  return llvm::TypeSwitch<Operation *, Successors>(isYield ? op->getParentOp()
                                                           : op)
      .Case([&](scf::ForOp loop) {
        unsigned first = isYield ? 0 : loop.getNumControlOperands();
        return number < first
                   ? Successors()
                   : Successors{loop.getRegionIterArg(number - first),
                                loop.getResult(number - first)};
      })
      .Case([&](scf::WhileOp loop) {
        return Successors{loop.getBeforeArguments()[number]};
      })
      .Case([&](scf::IfOp branch) {
        return isYield ? Successors{branch.getResult(number)} : Successors();
      })
      .Default(Successors());
}

Operation *outermostLoopWithout(Value tensor, Block *block) {
  Operation *outermost = nullptr;
  for (Region *region = block->getParent(); region != tensor.getParentRegion();
       region = region->getParentRegion())
    if (isa<LoopLikeOpInterface>(region->getParentOp()))
      outermost = region->getParentOp();
  return outermost;
}

} // namespace halley
