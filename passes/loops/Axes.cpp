#include "passes/loops/Axes.h"

#include "dialects/it/Domain.h"
#include "passes/support/OuterLoop.h"
#include "passes/support/Statement.h"

using namespace mlir;

namespace halley {

using it::Axis;

SmallVector<it::ForOp> loopsOn(Axis axis, Operation *root) {
  return llvm::filter_to_vector(opsIn<it::ForOp>(root), [&](it::ForOp loop) {
    return loop.getAxis() == axis;
  });
}

bool needsBarrier(it::ForOp loop) {
  auto kernel = loop->getParentOfType<it::KernelOp>();
  it::WriteOp write = kernel.getWrite();
  return !loop.getCursors().empty() &&
         outcomeOf(kernel) == rt::Outcome::Stores && loop->isAncestor(write) &&
         write.getKind() == it::WriteKind::Accumulate &&
         loop->getParentOp() != outerLoopOf(kernel);
}

bool cooperates(it::ForOp loop) {
  return loop.getNumResults() > 0 || needsBarrier(loop);
}

bool isBalanced(it::KernelOp kernel) {
  it::ForOp outer = outerLoopOf(kernel);
  SmallVector<it::ForOp> along = loopsOn(Axis::Along, kernel);
  if (outcomeOf(kernel) != rt::Outcome::Stores ||
      outer.getAxis() != Axis::Tasks || along.empty() ||
      along.front().getCursors().empty())
    return false;
  Value parent = it::parentOf(along.front().getCursors().front());
  auto type = cast<it::CursorType>(parent.getType());
  if (type.getDepth() != 1 ||
      type.getFormat().getLevels()[1] != ta::LevelKind::CU)
    return false;
  auto locate = parent.getDefiningOp<it::LocateOp>();
  if (outer.getCursors().empty())
    return locate && locate.getCoordinate() == outer.getCoordinate() &&
           type.getFormat().getLevels().front() == ta::LevelKind::D &&
           outer.getDomain().getDefiningOp<it::RangeOp>() &&
           locate.getSize() == outer.getSize();
  return parent == outer.getCursors().front() &&
         outer.getDomain().getDefiningOp<it::LevelOp>();
}

} // namespace halley
