#include "passes/Explain.h"
#include "passes/Passes.h"
#include "passes/vector/Memory.h"
#include "passes/vector/Widen.h"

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

namespace {

/// Replaces a loop by a sequence of loops, each narrower, that share out its
/// passes.
class Tiler {
public:
  Tiler(scf::ForOp loop, const Lanes &lanes)
      : rewriter(loop), loc(loop.getLoc()), loop(loop), lanes(lanes),
        next(loop.getLowerBound()), carried(loop.getInitArgs()) {}

  /// Runs single passes until the counter is a multiple of `width`.
  void alignTo(int64_t width);
  /// Runs as many whole tiles of this width as fit.
  void runTiles(int64_t width);
  /// Runs all that is left, which is this many passes, as one vector.
  void finishExactly(int64_t count);
  /// Runs all that is left under a mask, at the first width that holds it.
  void finishMasked(ArrayRef<int64_t> widths);
  void finishOneByOne();

private:
  SmallVector<Value> emitOnce(int64_t width, Value count);
  SmallVector<Value> emitMasked(ArrayRef<int64_t> widths, Value count);
  Value index(int64_t number) {
    return arith::ConstantIndexOp::create(rewriter, loc, number);
  }
  Value remaining() {
    return rewriter.createOrFold<arith::SubIOp>(loc, loop.getUpperBound(),
                                                next);
  }

  IRRewriter rewriter;
  Location loc;
  scf::ForOp loop;
  const Lanes &lanes;
  Value next;
  SmallVector<Value> carried;
};

} // namespace

void Tiler::alignTo(int64_t width) {
  Value raised = arith::AddIOp::create(rewriter, loc, next, index(width - 1));
  next = arith::MinSIOp::create(
      rewriter, loc,
      arith::AndIOp::create(rewriter, loc, raised, index(-width)),
      loop.getUpperBound());
  auto first = cast<scf::ForOp>(rewriter.clone(*loop));
  first.setUpperBound(next);
  carried = first.getResults();
}

void Tiler::runTiles(int64_t width) {
  Value end = rewriter.createOrFold<arith::AddIOp>(
      loc, next,
      rewriter.createOrFold<arith::AndIOp>(loc, remaining(), index(-width)));
  Widener widener(rewriter, loop, lanes, width);
  auto tiles = scf::ForOp::create(
      rewriter, loc, next, end, index(width), widener.start(carried),
      [&](OpBuilder &, Location, Value first, ValueRange vectors) {
        scf::YieldOp::create(rewriter, loc, widener.emit(first, {}, vectors));
      });
  carried = widener.finish(carried, tiles.getResults());
  next = end;
}

SmallVector<Value> Tiler::emitOnce(int64_t width, Value count) {
  Widener widener(rewriter, loop, lanes, width);
  return widener.finish(carried,
                        widener.emit(next, count, widener.start(carried)));
}

/// LLVM takes a vector of any other width apart at each branch, whereas a
/// constant mask costs nothing in the registers that it covers.
void Tiler::finishExactly(int64_t count) {
  auto width = static_cast<int64_t>(llvm::PowerOf2Ceil(count));
  rewriter.replaceOp(
      loop, count > 0 ? emitOnce(width, width == count ? Value() : index(count))
                      : carried);
}

SmallVector<Value> Tiler::emitMasked(ArrayRef<int64_t> widths, Value count) {
  auto emitAt = [&](int64_t width) {
    return width > 0 ? emitOnce(width, count) : carried;
  };
  if (widths.size() == 1)
    return emitAt(widths.front());
  Value fits = arith::CmpIOp::create(rewriter, loc, arith::CmpIPredicate::sle,
                                     count, index(widths.front()));
  return scf::IfOp::create(
             rewriter, loc, fits,
             [&](OpBuilder &, Location) {
               scf::YieldOp::create(rewriter, loc, emitAt(widths.front()));
             },
             [&](OpBuilder &, Location) {
               scf::YieldOp::create(rewriter, loc,
                                    emitMasked(widths.drop_front(), count));
             })
      .getResults();
}

void Tiler::finishMasked(ArrayRef<int64_t> widths) {
  rewriter.replaceOp(loop, emitMasked(widths, remaining()));
}

void Tiler::finishOneByOne() {
  loop.setLowerBound(next);
  loop.getInitArgsMutable().assign(carried);
}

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

/// A kernel is named for its line and its result.
static StringRef resultNameOf(scf::ForOp loop) {
  return loop->getParentOfType<func::FuncOp>().getName().split('.').second;
}

static void vectorize(scf::ForOp loop, const Lanes &lanes,
                      int64_t perRegister) {
  int64_t registers = registersFor(loop, lanes);
  int64_t tile = registers * perRegister;
  explain(loop.getLoc(), "{0}: vectors of up to {1} run along {2}",
          resultNameOf(loop), tile,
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
  if (registers == registersPerLine && isa<func::FuncOp>(loop->getParentOp()))
    tiler.alignTo(tile);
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
  using VectorizeBase::VectorizeBase;

  void runOnOperation() override {
    SmallVector<std::pair<scf::ForOp, Lanes>> chosen;
    getOperation().walk<WalkOrder::PreOrder>([&](scf::ForOp loop) {
      std::optional<Lanes> lanes;
      if (rt::independentMark(&getContext()).isAttrPresent(loop))
        lanes = Lanes::analyze(loop);
      if (!lanes || !isWorthwhile(loop, *lanes))
        return WalkResult::advance();
      chosen.emplace_back(loop, std::move(*lanes));
      return WalkResult::skip();
    });
    for (auto &[loop, lanes] : chosen)
      vectorize(loop, lanes, vectorBytes / lanes.widestBytes);
  }
};
} // namespace
} // namespace halley
