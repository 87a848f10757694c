// Gives a loop with edge tests, such as a stencil's, an interior in which they
// all hold. With the tests gone, its loads are side by side, and it can be
// vectorised.
//
//   for i in 0..n { y[i] = (0 <= i - 1 < n) ? x[i - 1] : 0 }
//   =>  for i in 0..1 { as before };  for i in 1..n { y[i] = x[i - 1] };  for i
//   in n..n { as before }
#include "dialects/ta/Operators.h"
#include "passes/Passes.h"
#include "passes/support/Explain.h"
#include "passes/support/IndexBuilder.h"
#include "passes/vector/Lanes.h"

#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_SPLITINTERIOR
#include "passes/Passes.h.inc"

/// Adds the tests `0 <= x < size`, where `x` is `value` plus what `loop` does
/// not change.
static void addEdgeTests(Value value, scf::ForOp loop,
                         SmallVectorImpl<arith::CmpIOp> &tests) {
  for (OpOperand &use : value.getUses()) {
    Operation *user = use.getOwner();
    if (llvm::count_if(user->getOperands(), [&](Value v) {
          return !loop.isDefinedOutsideOfLoop(v);
        }) != 1)
      continue;
    auto test = dyn_cast<arith::CmpIOp>(user);
    if (test && test.getPredicate() == arith::CmpIPredicate::ult &&
        use.getOperandNumber() == 0)
      tests.push_back(test);
    else if (shifts(use))
      addEdgeTests(user->getResult(0), loop, tests);
  }
}

/// What such an `x` is where the counter is 0.
static Value emitOffset(IndexBuilder &builder, Value x, scf::ForOp loop) {
  if (x == loop.getInductionVar() || loop.isDefinedOutsideOfLoop(x))
    return x == loop.getInductionVar() ? builder.index(0) : x;
  IRMapping operands;
  for (Value operand : x.getDefiningOp()->getOperands())
    operands.map(operand, emitOffset(builder, operand, loop));
  return builder.clone(*x.getDefiningOp(), operands)->getResult(0);
}

/// `loop` itself becomes the interior.
static void split(scf::ForOp loop, ArrayRef<arith::CmpIOp> tests) {
  IndexBuilder builder(loop);
  auto asIndex = [&](Value v) {
    return ta::emitCast(builder, loop.getLoc(), v, builder.getIndexType());
  };
  Value begin = loop.getLowerBound(), end = loop.getUpperBound();
  for (arith::CmpIOp test : tests) {
    Value offset = asIndex(emitOffset(builder, test.getLhs(), loop));
    begin = builder.max(begin, builder.sub(builder.index(0), offset));
    end = builder.min(end, builder.sub(asIndex(test.getRhs()), offset));
  }
  begin = builder.min(begin, loop.getUpperBound());
  end = builder.max(begin, end);

  auto before = cast<scf::ForOp>(builder.clone(*loop));
  Value holds = builder.truth(true);
  builder.setInsertionPointAfter(loop);
  auto after = cast<scf::ForOp>(builder.clone(*loop));
  loop->replaceAllUsesWith(after);
  before.setUpperBound(begin);
  loop.setLowerBound(begin);
  loop.setUpperBound(end);
  after.setLowerBound(end);
  loop.getInitArgsMutable().assign(before.getResults());
  after.getInitArgsMutable().assign(loop.getResults());
  for (scf::ForOp edge : {before, after})
    edge->setDiscardableAttrs(ArrayRef<NamedAttribute>());
  for (arith::CmpIOp test : tests)
    test.replaceAllUsesWith(holds);
}

namespace {
struct SplitInterior : impl::SplitInteriorBase<SplitInterior> {
  void runOnOperation() override {
    // Outer loops come first, and their edges are not split again.
    SmallVector<scf::ForOp> loops;
    getOperation().walk<WalkOrder::PreOrder>(
        [&](scf::ForOp loop) { loops.push_back(loop); });
    bool hasSplit = false;
    for (scf::ForOp loop : loops) {
      SmallVector<arith::CmpIOp> tests;
      if (rt::independentMark(&getContext()).isAttrPresent(loop))
        addEdgeTests(loop.getInductionVar(), loop, tests);
      if (tests.empty())
        continue;
      split(loop, tests);
      hasSplit = true;
    }
    if (!hasSplit)
      return;
    explain(getOperation().getLoc(),
            "{0}: the interior runs without edge tests",
            getOperation().getLabel());
    // With no patterns, this only folds.
    (void)applyPatternsGreedily(getOperation(), FrozenRewritePatternSet());
  }
};
} // namespace
} // namespace halley
