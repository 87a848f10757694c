#include "passes/support/OuterLoop.h"

#include "dialects/it/Domain.h"

using namespace mlir;

namespace halley {

/// Whether `loop` visits one coordinate, which no loop around it changes.
static bool isPinned(it::ForOp loop) {
  return loop.getDomain().getDefiningOp<it::PointOp>() &&
         (!isa<it::ForOp>(loop->getParentOp()) ||
          isPinned(cast<it::ForOp>(loop->getParentOp())));
}

it::ForOp outerLoopOf(it::KernelOp kernel) {
  if (it::WriteOp write = kernel.getWrite()) {
    SmallVector<it::ForOp> loops = write.getLoops();
    if (write.isPositional())
      llvm::erase_if(loops, [&](it::ForOp loop) { return isPinned(loop); });
    return loops.empty() ? it::ForOp() : loops.front();
  }
  return kernel.getBody()->back().getOperand(0).getDefiningOp<it::ForOp>();
}

bool isCountable(it::ForOp loop) {
  SmallVector<Value> conditions;
  Value domain = it::withoutConditions(loop.getDomain(), conditions);
  auto level = domain.getDefiningOp<it::LevelOp>();
  return level ? level.isUnique() : isa<it::RangeOp>(domain.getDefiningOp());
}

bool runsOverNeighbours(it::ForOp loop) {
  Value coordinate = loop.getCoordinate();
  return loop.getCursors().empty() &&
         llvm::any_of(coordinate.getUsers(), [&](Operation *user) {
           if (auto locate = dyn_cast<it::LocateOp>(user))
             return locate.getType().isLeaf() &&
                    locate.getType().getFormat().getLevels().back() ==
                        ta::LevelKind::D;
           auto write = dyn_cast<it::WriteOp>(user);
           return write && write.isPositional() &&
                  write.getCoordinates().back() == coordinate;
         });
}

rt::Outcome outcomeOf(it::KernelOp kernel) {
  it::WriteOp write = kernel.getWrite();
  if (!write)
    return rt::Outcome::Reduces;
  if (!write.isPositional())
    return rt::Outcome::Assembles;
  it::ForOp outer = outerLoopOf(kernel);
  return !outer || write.divides(outer) ? rt::Outcome::Stores
                                        : rt::Outcome::Accumulates;
}

bool emitsInOrder(it::KernelOp kernel) {
  it::WriteOp write = kernel.getWrite();
  return write && write.getKind() == it::WriteKind::Append &&
         (!outerLoopOf(kernel) || write.divides(outerLoopOf(kernel)));
}

} // namespace halley
