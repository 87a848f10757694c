#include "passes/tree/ExplainLoops.h"

#include "dialects/it/Domain.h"
#include "passes/support/Explain.h"

using namespace mlir;

namespace halley {

/// `i, j` for a loop in a loop, and `i, (k; j)` for two in turn.
static std::string describeLoops(Block &block) {
  SmallVector<std::string> nests;
  for (it::ForOp loop : block.getOps<it::ForOp>()) {
    std::string inner = describeLoops(*loop.getBody());
    nests.push_back(loop.getIndexName().str() + (inner.empty() ? "" : ", ") +
                    inner);
  }
  std::string all = llvm::join(nests, "; ");
  return nests.size() > 1 ? "(" + all + ")" : all;
}

void explainLoops(it::KernelOp kernel) {
  StringRef name = kernel.getResultName();
  if (std::string loops = describeLoops(*kernel.getBody()); !loops.empty())
    explain(kernel.getLoc(), "{0}: loop order {1}", name, loops);
  kernel.walk([&](it::ForOp loop) {
    SmallVector<it::LevelOp> levels = it::levelsOf(loop.getDomain());
    if (levels.size() > 1)
      explain(kernel.getLoc(), "{0}: {1} {2} {3} fibres", name,
              loop.getIndexName(),
              it::isWithin(loop.getDomain(), levels.front()) ? "gallops through"
                                                             : "merges",
              levels.size());
    if (loop.getUntil())
      explain(kernel.getLoc(), "{0}: {1} stops at the first entry", name,
              loop.getIndexName());
  });
}

} // namespace halley
