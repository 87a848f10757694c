// Merges a loop over rows with the loop over each row's entries, when the body
// never uses the row's number. Short rows then cost no loop overhead, and
// vectors span rows.
//
//   for i { for p in pos[i]..pos[i+1] { c[p] = 2 * a[p] } }
//   =>  for p in pos[0]..pos[n] { c[p] = 2 * a[p] }
#include "dialects/it/Domain.h"
#include "dialects/ta/Levels.h"
#include "passes/Passes.h"
#include "passes/support/Explain.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_FLATTEN
#include "passes/Passes.h.inc"

/// Whether the write finds its position without the coordinate that is used.
static bool isOnlyNamed(OpOperand &use) {
  auto write = dyn_cast<it::WriteOp>(use.getOwner());
  return write && write.getKind() == it::WriteKind::Store && write.getNear() &&
         use.getOperandNumber() -
                 write.getCoordinates().getBeginOperandIndex() <
             write.getNear().getType().getDepth();
}

/// Neighbouring fibres must lie side by side, and need no telling apart.
static bool canSpan(it::LevelOp level) {
  return level && level.isUnique() &&
         llvm::all_of(level.getCursorType().getFormat().getLevels(),
                      [](ta::LevelKind kind) {
                        return ta::traitsOf(kind).posStride <= 1;
                      });
}

/// Whether `outer` only folds results of `inner`, each as `inner` does.
static bool passesOnResults(it::ForOp outer, it::ForOp inner) {
  return llvm::all_of(outer.getYield()->getOpOperands(), [&](OpOperand &term) {
    return term.get().getDefiningOp() == inner &&
           inner.getCombiner(cast<OpResult>(term.get()).getResultNumber()) ==
               outer.getCombiner(term.getOperandNumber());
  });
}

/// The inner loop, if `outer` ends by running it over a fibre.
static it::ForOp findFibreLoop(it::ForOp outer) {
  auto inner = dyn_cast_or_null<it::ForOp>(outer.getYield()->getPrevNode());
  bool isFibreLoop = inner && inner.getKind() == outer.getKind() &&
                     inner.getKind() != it::LoopKind::Ordered &&
                     passesOnResults(outer, inner) &&
                     canSpan(inner.getDomain().getDefiningOp<it::LevelOp>());
  return isFibreLoop ? inner : it::ForOp();
}

/// The cursor above `inner`'s fibre, if `outer` moves it along a whole level
/// and only `inner` uses it.
static Value findWalkedCursor(it::ForOp outer, it::ForOp inner) {
  Value cursor = it::parentOf(inner.getCursors().front());
  while (cursor.getDefiningOp<it::SpanOp>())
    cursor = it::parentOf(cursor);
  auto locate = cursor.getDefiningOp<it::LocateOp>();
  bool walksLevel = outer.getDomain().getDefiningOp<it::LevelOp>() &&
                    cursor == outer.getCursors().front();
  bool walksRange = outer.getDomain().getDefiningOp<it::RangeOp>() && locate &&
                    locate.getCoordinate() == outer.getCoordinate();
  return (walksLevel || walksRange) && cursor.hasOneUse() &&
                 inner.getDomain().hasOneUse()
             ? cursor
             : Value();
}

/// The ops that `outer` runs once per fibre, apart from finding that fibre.
static SmallVector<Operation *> opsBetween(it::ForOp outer, it::ForOp inner) {
  SmallPtrSet<Operation *, 8> finding = {inner,
                                         inner.getDomain().getDefiningOp()};
  for (Value cursor = it::parentOf(inner.getCursors().front()); cursor;
       cursor = it::parentOf(cursor))
    finding.insert(cursor.getDefiningOp());
  SmallVector<Operation *> ops;
  for (Operation &op : outer.getBody()->without_terminator())
    if (!finding.contains(&op))
      ops.push_back(&op);
  return ops;
}

static bool isCheap(Operation *op) {
  if (auto locate = dyn_cast<it::LocateOp>(op))
    return locate.getType().getFormat().isDense();
  return isa<it::LoadOp>(op) || isa<arith::ArithDialect>(op->getDialect());
}

/// Where coordinates repeat, as in COO, each entry has its own copy of the
/// outer one, and repeating cheap ops costs less than finding where each run
/// ends.
static bool sinkIntoRun(it::ForOp outer, it::ForOp inner, Value walked) {
  unsigned level = cast<it::CursorType>(walked.getType()).getDepth() - 1;
  Value cursor = inner.getCursors().front();
  SmallVector<Operation *> between = opsBetween(outer, inner);
  if (!isa<BlockArgument>(walked) ||
      !cast<it::CursorType>(cursor.getType()).hasPositionsOf(level) ||
      !llvm::all_of(between, isCheap))
    return false;
  for (Operation *op : llvm::reverse(between))
    op->moveBefore(&inner.getBody()->front());
  auto builder = OpBuilder::atBlockBegin(inner.getBody());
  outer.getCoordinate().replaceAllUsesWith(
      it::CoordinateOp::create(builder, outer.getLoc(), cursor, level));
  return true;
}

static bool isBare(it::ForOp outer, it::ForOp inner, Value walked) {
  return opsBetween(outer, inner).empty() &&
         llvm::all_of(outer.getCoordinate().getUses(), [&](OpOperand &use) {
           return use.getOwner() == walked.getDefiningOp() || isOnlyNamed(use);
         });
}

/// Runs `outer`'s body once, with `walked` on all of its level.
static void replaceBySpan(it::ForOp outer, Value walked) {
  IRRewriter rewriter(outer);
  Value span =
      it::SpanOp::create(rewriter, outer.getLoc(), it::parentOf(walked),
                         outer.getSize(), outer.getPart());
  rewriter.replaceAllUsesWith(walked, span);
  if (Operation *locate = walked.getDefiningOp())
    rewriter.eraseOp(locate);
  SmallVector<Value> arguments(outer.getBody()->getNumArguments(), span);
  arguments.front() =
      arith::ConstantIndexOp::create(rewriter, outer.getLoc(), 0);
  SmallVector<Value> results = outer.getYield().getValues();
  rewriter.eraseOp(outer.getYield());
  rewriter.inlineBlockBefore(outer.getBody(), outer, arguments);
  rewriter.replaceOp(outer, results);
}

static void flatten(it::ForOp outer) {
  it::ForOp inner = findFibreLoop(outer);
  Value walked = inner ? findWalkedCursor(outer, inner) : Value();
  if (!walked ||
      !(isBare(outer, inner, walked) || sinkIntoRun(outer, inner, walked)))
    return;
  explain(outer.getLoc(), "{0}: one loop runs over the entries of all {1}",
          outer->getParentOfType<it::KernelOp>().getResultName(),
          outer.getIndexName());
  replaceBySpan(outer, walked);
}

namespace {
struct Flatten : impl::FlattenBase<Flatten> {
  void runOnOperation() override { getOperation().walk(flatten); }
};
} // namespace
} // namespace halley
