// Keeps the error of a sum of reals from growing with its length. The loop runs
// in blocks, and after each block its sum moves into a total. What that
// addition rounds away starts the next block, as in Kahan's summation.
//
//   for p in 0..n { sum += x[p] }
//   =>  for each block {
//         for p in block { sum += x[p] }
//         next = total + sum;  sum -= next - total;  total = next }
//
// It runs after vectorisation, so a block has the same number of terms in each
// lane.
#include "dialects/ta/Operators.h"
#include "passes/Passes.h"
#include "passes/support/IndexBuilder.h"

#include <limits>

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_COMPENSATESUMS
#include "passes/Passes.h.inc"

static Values cloneOver(OpBuilder &builder, scf::ForOp loop, Value begin,
                        Value end, ValueRange carried) {
  auto copy = cast<scf::ForOp>(builder.clone(*loop));
  copy.setLowerBound(begin);
  copy.setUpperBound(end);
  copy.getInitArgsMutable().assign(carried);
  return copy.getResults();
}

/// A real, or a vector of equal ones.
static Value splat(IndexBuilder &builder, Type type, double value) {
  TypedAttr number = ta::numberAttr(getElementTypeOrSelf(type), value);
  if (auto vector = dyn_cast<VectorType>(type))
    number = DenseElementsAttr::get(vector, number);
  return arith::ConstantOp::create(builder, number);
}

/// Adds `sum` to `total`, and leaves in `sum` what that rounded away.
static void moveIntoTotal(IndexBuilder &builder, Value &sum, Value &total) {
  Value next = arith::AddFOp::create(builder, total, sum);
  Value lost = arith::SubFOp::create(
      builder, sum, arith::SubFOp::create(builder, next, total));
  // Beside an infinite total, what is lost would be NaN.
  Value isFinite = arith::CmpFOp::create(
      builder, arith::CmpFPredicate::OLT, math::AbsFOp::create(builder, lost),
      splat(builder, sum.getType(), std::numeric_limits<double>::infinity()));
  sum = builder.select(isFinite, lost, splat(builder, sum.getType(), 0));
  total = next;
}

/// The sums come first: one, or the two parts of a complex one. A clean-up may
/// have dropped those that are not used.
static size_t countSums(scf::ForOp loop) {
  return llvm::find_if(
             loop.getYieldedValues(),
             [](Value next) { return !next.getDefiningOp<arith::AddFOp>(); }) -
         loop.getYieldedValues().begin();
}

static Values runInBlocks(IndexBuilder &builder, scf::ForOp loop,
                          Value length) {
  // The state is the block's start, the totals, and what the loop carries.
  size_t sums = countSums(loop);
  Values initial = {loop.getLowerBound()};
  for (size_t sum : llvm::seq(sums))
    initial.push_back(splat(builder, loop.getType(sum), 0));
  llvm::append_range(initial, loop.getInitArgs());
  auto runBlock = [&](OpBuilder &inside, Location loc, ValueRange state) {
    IndexBuilder before(loc, inside);
    Value end = before.min(before.add(state[0], length), loop.getUpperBound());
    Values next = state.take_front(1 + sums);
    next[0] = end;
    next.append(
        cloneOver(before, loop, state[0], end, state.drop_front(1 + sums)));
    scf::ConditionOp::create(before, before.less(end, loop.getUpperBound()),
                             next);
  };
  auto betweenBlocks = [&](OpBuilder &inside, Location loc, ValueRange state) {
    IndexBuilder after(loc, inside);
    Values next = state;
    for (size_t sum : llvm::seq(sums))
      moveIntoTotal(after, next[1 + sums + sum], next[1 + sum]);
    scf::YieldOp::create(after, next);
  };
  ValueRange last =
      scf::WhileOp::create(builder, ValueRange(initial).getTypes(), initial,
                           runBlock, betweenBlocks)
          .getResults();
  Values results = last.drop_front(1 + sums);
  for (size_t sum : llvm::seq(sums))
    results[sum] = arith::AddFOp::create(builder, last[1 + sum], results[sum]);
  return results;
}

static void compensate(scf::ForOp loop) {
  IndexBuilder builder(loop);
  Value begin = loop.getLowerBound(), end = loop.getUpperBound();
  Value length =
      builder.mul(loop.getStep(), builder.index(ta::maxPlainSumLength));
  Value isShort = builder.atMost(builder.sub(end, begin), length);
  if (IndexBuilder::isTrue(isShort))
    return;
  auto asItIs = [&] {
    return cloneOver(builder, loop, begin, end, loop.getInitArgs());
  };
  auto inBlocks = [&] { return runInBlocks(builder, loop, length); };
  // Most innermost loops are short, and would notice the cost of the total.
  // Copying any other loop would double the code at each depth.
  bool isInnermost =
      !loop.getBody()
           ->walk([](LoopLikeOpInterface) { return WalkResult::interrupt(); })
           .wasInterrupted();
  IRRewriter(loop).replaceOp(
      loop, isInnermost && !matchPattern(isShort, m_Zero())
                ? builder.branch(rt::LikelyOp::create(
                                     builder, builder.getI1Type(), isShort),
                                 asItIs, inBlocks)
                : inBlocks());
}

namespace {
struct CompensateSums : impl::CompensateSumsBase<CompensateSums> {
  void runOnOperation() override {
    auto mark = rt::longSumMark(&getContext());
    getOperation()->walk([&](scf::ForOp loop) {
      if (!mark.isAttrPresent(loop) || countSums(loop) == 0)
        return;
      mark.removeAttr(loop);
      compensate(loop);
    });
  }
};
} // namespace
} // namespace halley
