#include "passes/plan/Hoisting.h"

#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;

namespace halley {

Operation *outermostLoopWithout(Value tensor, Block *block) {
  Operation *outermost = nullptr;
  for (Region *region = block->getParent(); region != tensor.getParentRegion();
       region = region->getParentRegion())
    if (isa<LoopLikeOpInterface>(region->getParentOp()))
      outermost = region->getParentOp();
  return outermost;
}

} // namespace halley
