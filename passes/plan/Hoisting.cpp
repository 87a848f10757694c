#include "passes/plan/Hoisting.h"

#include "dialects/ta/Levels.h"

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

bool isSafeToSpeculate(const Statement &conversion) {
  Term source = conversion.root;
  return llvm::all_of(llvm::enumerate(conversion.levels), [&](auto level) {
    size_t from =
        llvm::find(source->indices, level.value()) - source->indices.begin();
    return !ta::traitsOf(conversion.format(), level.index()).costsItsSize ||
           ta::traitsOf(source->format, from).costsItsSize;
  });
}

} // namespace halley
