#include "dialects/it/Domain.h"
#include "dialects/ta/Levels.h"
#include "passes/Explain.h"
#include "passes/Passes.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_FLATTEN
#include "passes/Passes.h.inc"

/// Whether the write finds its position without `coordinate`.
static bool isOnlyNamed(OpOperand &use) {
  auto write = dyn_cast<it::WriteOp>(use.getOwner());
  return write && write.getKind() == it::WriteKind::Store && write.getNear() &&
         use.getOperandNumber() - write.getCoordinates().getBeginOperandIndex() <
             write.getNear().getType().getDepth();
}

/// Neighbouring fibres must lie side by side, and need no telling apart.
static bool canSpan(it::LevelOp level) {
  if (!level)
    return false;
  it::CursorType parent = level.getParent().getType();
  return parent.getFormat().isUnique(parent.getDepth()) &&
         llvm::all_of(parent.getFormat().getLevels(), [](ta::LevelKind kind) {
           return ta::traitsOf(kind).posStride <= 1;
         });
}

/// The inner loop, if `outer` does nothing but run it over one fibre after
/// another, and passes on its result.
static it::ForOp findFibreLoop(it::ForOp outer) {
  auto inner = dyn_cast_or_null<it::ForOp>(outer.getYield()->getPrevNode());
  if (!inner || !inner.getIndependent() || !outer.getIndependent() ||
      inner.getReduction() != outer.getReduction() ||
      (outer.getReduction() && outer.getYield().getValue() != inner.getTotal()) ||
      !canSpan(inner.getDomain().getDefiningOp<it::LevelOp>()))
    return {};
  bool isBare = llvm::all_of(*outer.getBody(), [&](Operation &op) {
    return &op == inner || (isa<it::LocateOp, it::SpanOp, it::LevelOp>(op) &&
                            op.hasOneUse()) ||
           isa<it::YieldOp>(op);
  });
  return isBare ? inner : it::ForOp();
}

/// The cursor that `outer` moves along a whole level, if that is all it does
/// with its coordinate.
static Value findWalkedCursor(it::ForOp outer, Value beneath) {
  while (beneath.getDefiningOp<it::SpanOp>())
    beneath = it::parentOf(beneath);
  auto locate = beneath.getDefiningOp<it::LocateOp>();
  bool walksLevel = outer.getDomain().getDefiningOp<it::LevelOp>() &&
                    beneath == outer.getCursors().front();
  bool walksRange = outer.getDomain().getDefiningOp<it::RangeOp>() && locate &&
                    locate.getCoordinate() == outer.getCoordinate() ;
  bool needsCoordinate =
      llvm::any_of(outer.getCoordinate().getUses(), [&](OpOperand &use) {
        return use.getOwner() != locate && !isOnlyNamed(use);
      });
  return (walksLevel || walksRange) && beneath.hasOneUse() && !needsCoordinate
             ? beneath
             : Value();
}

static void flatten(it::ForOp outer) {
  it::ForOp inner = findFibreLoop(outer);
  Value walked =
      inner ? findWalkedCursor(outer, it::parentOf(inner.getCursors().front()))
            : Value();
  if (!walked)
    return;
  explain(outer.getLoc(), "{0}: one loop runs over the entries of all {1}",
          outer->getParentOfType<it::KernelOp>().getResultName(),
          outer.getIndexName());
  IRRewriter rewriter(outer);
  Value span = it::SpanOp::create(rewriter, outer.getLoc(),
                                  it::parentOf(walked), outer.getSize());
  rewriter.replaceAllUsesWith(walked, span);
  if (Operation *locate = walked.getDefiningOp())
    rewriter.eraseOp(locate);
  SmallVector<Value> arguments(outer.getBody()->getNumArguments(), span);
  arguments.front() = arith::ConstantIndexOp::create(rewriter, outer.getLoc(), 0);
  rewriter.eraseOp(outer.getYield());
  rewriter.inlineBlockBefore(outer.getBody(), outer, arguments);
  rewriter.replaceOp(outer, inner.getResults());
}

namespace {
struct Flatten : impl::FlattenBase<Flatten> {
  void runOnOperation() override { getOperation().walk(flatten); }
};
} // namespace
} // namespace halley
