// Speeds up an intersection in which one fibre stays the same many times over.
// That fibre's coordinates are entered in a dense table, and the other's are
// looked up there. Otherwise the side that lags gallops: it searches ahead in
// steps that double. A search, as under a complemented mask, gets a table too.
//
//   for i { for k in A[i] { for j in intersect(M[i], B[k]) } }
//   =>  for i { table = M[i];  for k in A[i] { for j in B[k] if table[j] } }
#include "dialects/it/Domain.h"
#include "dialects/ta/Levels.h"
#include "passes/Passes.h"
#include "passes/support/Explain.h"
#include "passes/support/Target.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_TABULATE
#include "passes/Passes.h.inc"

/// Filling the table must cost no more than one walk of the tensor, so its
/// fibre may change with the outer loop alone.
static bool isWorthTabulating(Value parent, it::ForOp loop) {
  Operation *home = parent.getParentRegion()->getParentOp();
  return home != loop && home != loop->getParentOp() &&
         (isa<it::KernelOp>(home) || isa<it::KernelOp>(home->getParentOp()));
}

static Value tableBeneath(Value parent) {
  OpBuilder builder(parent.getContext());
  builder.setInsertionPointAfterValue(parent);
  return it::LevelOp::create(builder, parent.getLoc(), parent,
                             /*tabulated=*/true);
}

static void tabulateSearch(it::LocateOp locate) {
  it::CursorType parent = locate.getParent().getType();
  auto loop = dyn_cast<it::ForOp>(locate->getParentOp());
  if (!loop || locate.getCoordinate() != loop.getCoordinate() ||
      !ta::traitsOf(parent.getFormat(), parent.getDepth()).canDrive() ||
      !parent.getFormat().isUnique(parent.getDepth()) ||
      !isWorthTabulating(locate.getParent(), loop))
    return;
  locate.getTableMutable().assign(tableBeneath(locate.getParent()));
  explain(loop.getLoc(),
          "{0}: {1} is looked up in a table, in place of a search",
          loop->getParentOfType<it::KernelOp>().getResultName(),
          loop.getIndexName());
}

static void tabulateIntersection(it::ForOp loop) {
  SmallVector<Value> conditions;
  auto both = it::withoutConditions(loop.getDomain(), conditions)
                  .getDefiningOp<it::IntersectOp>();
  if (!both || !both->hasOneUse() ||
      !llvm::all_of(both->getOperands(), [](Value side) {
        auto level = side.getDefiningOp<it::LevelOp>();
        return level && level.isUnique();
      }))
    return;
  SmallVector<it::LevelOp> invariant =
      llvm::filter_to_vector(it::levelsOf(both), [&](it::LevelOp level) {
        return isWorthTabulating(level.getParent(), loop);
      });
  if (invariant.empty())
    return;
  it::LevelOp level = invariant.back();
  both->replaceUsesOfWith(level, tableBeneath(level.getParent()));
  if (level.use_empty())
    level.erase();
  explain(loop.getLoc(),
          "{0}: {1} is looked up in a table, or galloped to where one side is "
          "much shorter",
          loop->getParentOfType<it::KernelOp>().getResultName(),
          loop.getIndexName());
}

namespace {
struct Tabulate : impl::TabulateBase<Tabulate> {
  void runOnOperation() override {
    getOperation().walk([](it::KernelOp kernel) {
      if (isOnGpu(kernel))
        return;
      kernel.walk(tabulateIntersection);
      kernel.walk(tabulateSearch);
    });
  }
};
} // namespace
} // namespace halley
