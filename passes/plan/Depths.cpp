#include "passes/plan/Depths.h"

#include "dialects/ta/Levels.h"
#include "passes/support/Match.h"

using namespace mlir;

namespace halley {

Depths depthsOf(ArrayRef<Index> order) {
  Depths depths;
  for (Index index : order)
    depths.try_emplace(index, depths.size() + 1);
  return depths;
}

SmallVector<Index> inLoopOrder(const Indices &indices, const Depths &depths) {
  SmallVector<Index> ordered(indices.getArrayRef());
  llvm::sort(ordered, [&](Index a, Index b) {
    return depths.lookup(a) < depths.lookup(b);
  });
  return ordered;
}

bool isAgainstLoops(Term access, const Depths &depths) {
  if (access->isEverywhere)
    return false;
  unsigned deepest = 0;
  for (auto [level, subscript] : llvm::enumerate(access->indices)) {
    if (!ta::isBoundIndex(subscript) ||
        llvm::is_contained(ArrayRef(access->indices).take_front(level),
                           subscript))
      continue;
    unsigned depth = depths.lookup(subscript);
    if (depth < deepest &&
        !ta::traitsOf(access->format, level).computesPositions)
      return true;
    deepest = std::max(deepest, depth);
  }
  return false;
}

bool isUnsolved(Term match, const Depths &depths) {
  return !isSolvable(match, inLoopOrder(match->free, depths).back());
}

} // namespace halley
