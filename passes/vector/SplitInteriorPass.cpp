// Gives a loop with edge tests, such as a stencil's, an interior in which they
// all hold. With the tests gone, its loads are side by side, and it can be
// vectorised.
//
//   for i in 0..n { y[i] = (0 <= i - 1 < n) ? x[i - 1] : 0 }
//   =>  for i in 0..1 { as before }
//       for i in 1..n { y[i] = x[i - 1] }
//       for i in n..n { as before }
#include "dialects/ta/Operators.h"
#include "passes/Passes.h"
#include "passes/support/Explain.h"
#include "passes/support/IndexBuilder.h"
#include "passes/vector/Lanes.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_SPLITINTERIOR
#include "passes/Passes.h.inc"

/// Its upper bound, where no condition empties the loop.
static Value usualEndOf(scf::ForOp loop) {
  Value end = loop.getUpperBound();
  while (auto guard = end.getDefiningOp<arith::SelectOp>()) {
    if (guard.getFalseValue() != loop.getLowerBound())
      break;
    end = guard.getTrueValue();
  }
  return end;
}

/// The loop inside `loop` that `value` counts, if `loop` changes neither bound.
static scf::ForOp innerLoopOf(Value value, scf::ForOp loop) {
  scf::ForOp inner = scf::getForInductionVarOwner(value);
  return inner && inner != loop &&
                 loop.isDefinedOutsideOfLoop(inner.getLowerBound()) &&
                 loop.isDefinedOutsideOfLoop(usualEndOf(inner))
             ? inner
             : scf::ForOp();
}

static bool isSmallMultiple(Operation *op) {
  std::optional<int64_t> factor = isa<arith::MulIOp>(op)
                                      ? getConstantIntValue(op->getOperand(1))
                                      : std::nullopt;
  return factor && llvm::isUInt<16>(*factor);
}

/// Whether `value` stays between bounds that can be worked out before `loop`,
/// as the offset `2 - k` of a convolution does.
static bool isBounded(Value value, scf::ForOp loop) {
  if (loop.isDefinedOutsideOfLoop(value) || innerLoopOf(value, loop))
    return true;
  Operation *op = value.getDefiningOp();
  return op && (value.getType().isIndex() || value.getType().isInteger(64)) &&
         (isa<arith::AddIOp, arith::SubIOp, arith::IndexCastOp>(op) ||
          isSmallMultiple(op)) &&
         llvm::all_of(op->getOperands(),
                      [&](Value operand) { return isBounded(operand, loop); });
}

/// Adds the tests `0 <= x < size`, where `x` is `value` plus what is bounded.
static void addEdgeTests(Value value, scf::ForOp loop,
                         SmallVectorImpl<arith::CmpIOp> &tests) {
  for (OpOperand &use : value.getUses()) {
    Operation *user = use.getOwner();
    auto test = dyn_cast<arith::CmpIOp>(user);
    if (test && test.getPredicate() == arith::CmpIPredicate::ult &&
        loop.isDefinedOutsideOfLoop(test.getRhs()))
      tests.push_back(test);
    else if (shifts(use) &&
             llvm::count_if(user->getOperands(), [&](Value operand) {
               return !isBounded(operand, loop);
             }) == 1)
      addEdgeTests(user->getResult(0), loop, tests);
  }
}

static Value asIndex(IndexBuilder &builder, Value whole) {
  return ta::emitCast(builder, builder.getLoc(), whole, builder.getIndexType());
}

/// The least or the greatest that such an `x` is where the counter is 0.
static Value emitOffset(IndexBuilder &builder, Value x, scf::ForOp loop,
                        bool isGreatest) {
  if (x == loop.getInductionVar())
    return builder.index(0);
  if (loop.isDefinedOutsideOfLoop(x))
    return x;
  if (scf::ForOp inner = innerLoopOf(x, loop))
    return isGreatest ? builder.add(usualEndOf(inner), -1)
                      : inner.getLowerBound();
  Operation *op = x.getDefiningOp();
  Values operands;
  for (Value operand : op->getOperands())
    operands.push_back(emitOffset(
        builder, operand, loop,
        isGreatest != (isa<arith::SubIOp>(op) && !operands.empty())));
  Operation *copy = builder.clone(*op);
  copy->setOperands(operands);
  return copy->getResult(0);
}

/// `loop` itself becomes the interior.
static void split(scf::ForOp loop, ArrayRef<arith::CmpIOp> tests) {
  IndexBuilder builder(loop);
  Value begin = loop.getLowerBound(), end = loop.getUpperBound();
  for (arith::CmpIOp test : tests) {
    Value least =
        asIndex(builder, emitOffset(builder, test.getLhs(), loop, false));
    Value most =
        asIndex(builder, emitOffset(builder, test.getLhs(), loop, true));
    begin = builder.max(begin, builder.sub(builder.index(0), least));
    end = builder.min(end, builder.sub(asIndex(builder, test.getRhs()), most));
    // Offsets that wrap around leave no interior.
    end = builder.select(builder.less(most, least), loop.getLowerBound(), end);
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
    getOperation()->walk<WalkOrder::PreOrder>(
        [&](scf::ForOp loop) { loops.push_back(loop); });
    bool hasSplit = false;
    for (scf::ForOp loop : loops) {
      SmallVector<arith::CmpIOp> tests;
      if (rt::independentMark(&getContext()).isAttrPresent(loop))
        addEdgeTests(loop.getInductionVar(), loop, tests);
      if (tests.empty())
        continue;
      explain(loop.getLoc(), "{0}: the interior runs without edge tests",
              labelOf(loop));
      split(loop, tests);
      hasSplit = true;
    }
    // With no patterns, this only folds.
    if (hasSplit)
      (void)applyPatternsGreedily(getOperation(), FrozenRewritePatternSet());
  }
};
} // namespace
} // namespace halley
