#include "passes/Passes.h"
#include "passes/vector/Lookahead.h"
#include "passes/vector/Memory.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_PREFETCH
#include "passes/Passes.h.inc"

/// Entries ahead, in a loop with short passes and in one around other loops.
static constexpr int64_t farAhead = 32, nearAhead = 6;
/// The same, for the arrays that a loop reads in order.
static constexpr int64_t streamAhead = 256;
/// As LLVM numbers them. L2 keeps more misses in flight than L1 does.
static constexpr unsigned intoL2 = 2, intoL1 = 3;

static void prefetch(IndexBuilder &builder, Value array, Value position,
                     unsigned locality) {
  memref::PrefetchOp::create(builder, array, position, /*isWrite=*/false,
                             locality, /*isDataCache=*/true);
}

/// The op that gives `array`, if it is of that kind.
static rt::ArrayOp arrayOfKind(Value array, rt::ArrayKind kind) {
  auto op = array.getDefiningOp<rt::ArrayOp>();
  return op && op.getKind() == kind ? op : rt::ArrayOp();
}

static bool hasFibreLoopInside(scf::ForOp loop) {
  return llvm::any_of(loop.getOps<scf::ForOp>(), walksOneFibre);
}

/// Whether a long crd array jumps about, by a sample. Where neighbours are
/// common, as in a stencil, what is gathered is in the cache already.
static Value emitIsScattered(Value crd) {
  constexpr int64_t samples = 32, leastNeighbours = 4, leastStride = 128;
  IndexBuilder builder(crd.getLoc(), crd.getContext());
  builder.setInsertionPointAfterValue(crd);
  Value length = builder.lengthOf(crd);
  Value stride =
      arith::DivUIOp::create(builder, length, builder.index(samples));
  Value isLong = builder.atMost(builder.index(leastStride), stride);
  Value count =
      builder.select(isLong, builder.index(samples), builder.index(0));
  Value zero = builder.index(0);
  Values neighbours = builder.countedLoop(
      zero, count, zero, [&](Value sample, ValueRange found) {
        // The sample's own number keeps it out of step with a regular pattern.
        Value at = builder.add(builder.mul(sample, stride), sample);
        Value next = builder.loadIndex(crd, builder.add(at, 1));
        Value gap = builder.sub(next, builder.loadIndex(crd, at));
        return Values{builder.countIf(found.front(),
                                      builder.equal(gap, builder.index(1)))};
      });
  return builder.both(
      isLong, builder.less(neighbours.front(), builder.index(leastNeighbours)));
}

static void prefetchGather(Operation *gather, Value array, Value position,
                           DenseMap<Value, Value> &isScattered) {
  auto vector = dyn_cast<VectorType>(gather->getResult(0).getType());
  int64_t length = vector ? vector.getNumElements() : 1;
  int64_t perLine = elementsPerLine(array.getType());
  std::optional<WalkedCoordinate> walked = findWalkedCoordinate(position);
  if (!walked || (vector && 2 * length < perLine))
    return;
  Value crd = walked->load.getMemRef();
  Value &isWanted = isScattered[crd];
  if (!isWanted)
    isWanted = emitIsScattered(crd);
  int64_t distance = hasFibreLoopInside(walked->loop) ? nearAhead : farAhead;
  IndexBuilder builder(gather);
  builder.branch(isWanted, [&] {
    Value row = emitAhead(builder, position, *walked, distance);
    for (int64_t offset = 0; offset < length; offset += perLine)
      prefetch(builder, array, builder.add(row, offset), intoL2);
    return Values();
  });
}

/// The processor's own prefetcher falls behind when each short fibre ends in a
/// mispredicted branch.
static void prefetchStreams(scf::ForOp loop) {
  llvm::SetVector<Value> arrays;
  for (Operation *user : loop.getInductionVar().getUsers())
    if (isa<memref::LoadOp, vector::LoadOp>(user))
      arrays.insert(user->getOperand(0));
  IndexBuilder builder(loop.getLoc(), OpBuilder::atBlockBegin(loop.getBody()));
  Value ahead = builder.add(loop.getInductionVar(), streamAhead);
  for (Value array : arrays)
    prefetch(builder, array, ahead, intoL1);
}

/// A fibre that another's coordinate picks lies anywhere: first its bounds are
/// fetched, and then its first coordinates.
static void prefetchFibre(memref::LoadOp bound) {
  rt::ArrayOp pos = arrayOfKind(bound.getMemRef(), rt::ArrayKind::Pos);
  Value parent = bound.getIndices().front();
  if (!pos || !parent.getDefiningOp<arith::IndexCastOp>())
    return;
  // The guess must be a coordinate of the same level, or the load could stray.
  std::optional<WalkedCoordinate> walked = findWalkedCoordinate(parent);
  if (!walked || walked->loop != bound->getParentOp() ||
      !arrayOfKind(walked->load.getMemRef(), rt::ArrayKind::Crd))
    return;
  IndexBuilder builder(bound);
  prefetch(builder, pos, emitAhead(builder, parent, *walked, 2 * nearAhead),
           intoL1);
  Value begin =
      builder.loadIndex(pos, emitAhead(builder, parent, *walked, nearAhead));
  for (auto crd : pos->getBlock()->getOps<rt::ArrayOp>())
    if (crd.getKind() == rt::ArrayKind::Crd &&
        crd.getTensor() == pos.getTensor() && crd.getLevel() == pos.getLevel())
      for (int64_t line : {0, 1})
        prefetch(builder, crd,
                 builder.add(begin, line * elementsPerLine(crd.getType())),
                 intoL1);
}

/// A single number is worth fetching early only in a loop that has nothing else
/// to wait for: one that stores each result, and sums nothing.
static bool isLoneGather(memref::LoadOp load) {
  auto loop = dyn_cast<scf::ForOp>(load->getParentOp());
  return arrayOfKind(load.getMemRef(), rt::ArrayKind::Values) && loop &&
         loop.getNumResults() == 0 && matchPattern(loop.getStep(), m_One()) &&
         rt::independentMark(load.getContext()).isAttrPresent(loop) &&
         loop.getOps<scf::ForOp>().empty();
}

namespace {
struct Prefetch : impl::PrefetchBase<Prefetch> {
  void runOnOperation() override {
    DenseMap<Value, Value> isScattered;
    getOperation().walk([&](Operation *op) {
      auto gather = [&](auto load) {
        prefetchGather(load, load->getOperand(0), load.getIndices().front(),
                       isScattered);
      };
      llvm::TypeSwitch<Operation *>(op)
          .Case<vector::LoadOp, vector::MaskedLoadOp>(gather)
          .Case([&](memref::LoadOp load) {
            if (isLoneGather(load))
              gather(load);
            prefetchFibre(load);
          })
          .Case([](scf::ForOp loop) {
            if (walksOneFibre(loop) && !matchPattern(loop.getStep(), m_One()))
              prefetchStreams(loop);
          });
    });
  }
};
} // namespace
} // namespace halley
