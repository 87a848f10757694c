// Runs several iterations of an independent loop at once, as the lanes of
// vectors. The gain is mostly in *outer* loops, which LLVM leaves alone: the
// loops inside run once for all lanes, and their sums stay in registers. A
// *tile* is the iterations that run together.
//
//   for r { sum = 0;  for p { sum += a[p] * U[crd[p], r] };  Y[r] = sum }
//   =>  for r step 32 {
//         sums = 0;  for p { sums += a[p] * U[crd[p], r..r+32] }
//         Y[r..r+32] = sums }
#include "passes/Passes.h"
#include "passes/support/Explain.h"
#include "passes/support/Target.h"
#include "passes/vector/Tiler.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_VECTORIZE
#include "passes/Passes.h.inc"

/// Accumulators may fill half of the sixteen registers that every processor
/// has. Fewer hide the latency of a reduction's adds.
static constexpr int64_t registersPerTile = 8, registersPerSum = 4,
                         registersPerLine = 2;

/// Gathered lanes are loaded one by one, which pays only where a vector then
/// does something slow, or shortens the chain of a sum along a fibre.
static bool isWorthwhile(scf::ForOp loop, const Lanes &lanes) {
  return !lanes.hasGather ||
         (!lanes.hasInnerLoop && (lanes.hasCall || loop.getNumResults() > 0));
}

static int64_t registersFor(scf::ForOp loop, const Lanes &lanes) {
  if (lanes.hasInnerLoop)
    return registersPerTile;
  if (lanes.hasCall || lanes.hasGather)
    return 1;
  return loop.getNumResults() > 0 ? registersPerSum : registersPerLine;
}

static void vectorize(scf::ForOp loop, const Lanes &lanes,
                      int64_t perRegister) {
  int64_t registers = registersFor(loop, lanes);
  int64_t tile = registers * perRegister;
  explain(loop.getLoc(), "{0}: vectors of up to {1} run along {2}",
          labelOf(loop), tile,
          lanes.hasInnerLoop
              ? "a loop around others, whose sums stay in registers"
              : "an innermost loop");
  std::optional<int64_t> begin = getConstantIntValue(loop.getLowerBound());
  std::optional<int64_t> end = getConstantIntValue(loop.getUpperBound());
  Tiler tiler(loop, lanes);
  if (begin && end) {
    int64_t count = *end - *begin;
    if (count <= (lanes.hasGather ? 1 : registersPerTile) * perRegister)
      return tiler.finishExactly(count);
    tiler.runTiles(tile);
    return tiler.finishExactly(count % tile);
  }
  if (registers == registersPerLine && isa<rt::KernelOp>(loop->getParentOp()))
    tiler.alignTo(tile);
  // The lengths of fibres are hard to predict.
  if (lanes.hasGather && !lanes.hasCall)
    return tiler.finishInTiles(tile);
  tiler.runTiles(tile);
  if (lanes.hasInnerLoop)
    return tiler.finishMasked({0, 2 * perRegister, tile});
  if (lanes.hasCall)
    return tiler.finishMasked({0, tile});
  if (registers == registersPerSum)
    tiler.runTiles(perRegister);
  tiler.finishOneByOne();
}

namespace {
struct Vectorize : impl::VectorizeBase<Vectorize> {
  void runOnOperation() override {
    SmallVector<std::pair<scf::ForOp, Lanes>> chosen;
    getOperation()->walk<WalkOrder::PreOrder>([&](scf::ForOp loop) {
      std::optional<Lanes> lanes;
      if (rt::independentMark(&getContext()).isAttrPresent(loop))
        lanes = Lanes::analyze(loop);
      if (!lanes || !isWorthwhile(loop, *lanes))
        return WalkResult::advance();
      chosen.emplace_back(loop, std::move(*lanes));
      return WalkResult::skip();
    });

    for (auto &[loop, lanes] : chosen)
      vectorize(loop, lanes,
                TargetDescription::of(loop).vectorBytes / lanes.widestBytes);
  }
};
} // namespace
} // namespace halley
