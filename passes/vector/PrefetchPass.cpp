// Starts loading what a sparse loop will need some entries from now. The
// processor cannot guess an address that comes from a crd array, but the code
// can look ahead in that array.
//
//   for p { sum += a[p] * U[crd[p], 0..8] }
//   =>  for p { prefetch U[crd[p + 32], 0..8];  sum += a[p] * U[crd[p], 0..8] }
#include "passes/Passes.h"
#include "passes/support/Target.h"
#include "passes/vector/CacheLines.h"
#include "passes/vector/Lookahead.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_PREFETCH
#include "passes/Passes.h.inc"

/// Entries ahead, in a loop with short iterations and in one around other
/// loops.
static constexpr int64_t farAhead = 32, nearAhead = 6;
/// The same, for the arrays that a loop reads in order.
static constexpr int64_t streamAhead = 512;
/// As LLVM numbers them. L2 keeps more misses in flight than L1 does.
static constexpr unsigned intoL2 = 2, intoL1 = 3;

static void prefetch(IndexBuilder &builder, Value array, Value position,
                     unsigned locality) {
  memref::PrefetchOp::create(builder, array, position, /*isWrite=*/false,
                             locality, /*isDataCache=*/true);
}

static bool isOfKind(Value array, rt::ArrayKind kind) {
  std::optional<rt::ArrayRole> role = rt::roleOf(array);
  return role && role->kind == kind;
}

static bool walksOneFibre(scf::ForOp loop) {
  return rt::fibreMark(loop.getContext()).isAttrPresent(loop);
}

static bool hasFibreLoopInside(scf::ForOp loop) {
  return llvm::any_of(loop.getOps<scf::ForOp>(), walksOneFibre);
}

/// Whether a long crd array jumps about, by a sample. Where neighbours are
/// common, as in a stencil, what is gathered is in the cache already.
static Value emitJumpsAbout(Value crd) {
  constexpr int64_t samples = 64, leastNeighbours = 26, leastStride = 128;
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
                           DenseMap<Value, Value> &jumpsAbout) {
  auto vector = dyn_cast<VectorType>(gather->getResult(0).getType());
  int64_t length = vector ? vector.getNumElements() : 1;
  int64_t perLine = elementsPerLine(array.getType());
  std::optional<WalkedCoordinate> walked = findWalkedCoordinate(position);
  if (!walked || isOfKind(walked->load.getMemRef(), rt::ArrayKind::Pos) ||
      (vector && 2 * length < perLine))
    return;
  Value crd = walked->load.getMemRef();
  Value &isWanted = jumpsAbout[crd];
  if (!isWanted)
    isWanted = emitJumpsAbout(crd);
  int64_t distance = hasFibreLoopInside(walked->loop) ? nearAhead : farAhead;
  IndexBuilder builder(gather);
  builder.branch(isWanted, [&] {
    Value row = emitAhead(builder, position, *walked, distance);
    for (int64_t offset = 0; offset < length; offset += perLine)
      prefetch(builder, array, builder.add(row, offset), intoL2);
    return Values();
  });
}

/// Those that it reads at its own counter.
static llvm::SetVector<Value> arraysReadBy(scf::ForOp loop) {
  llvm::SetVector<Value> arrays;
  for (Operation *user : loop.getInductionVar().getUsers())
    if (isa<memref::LoadOp, vector::LoadOp>(user))
      arrays.insert(user->getOperand(0));
  // Complex ones are read at twice the counter.
  for (auto load : loop.getOps<vector::LoadOp>())
    if (auto view = load.getBase().getDefiningOp<rt::AsRealsOp>();
        view && matchPattern(
                    load.getIndices().front(),
                    m_Op<arith::MulIOp>(matchers::m_Val(loop.getInductionVar()),
                                        m_Constant())))
      arrays.insert(view.getArray());
  return arrays;
}

/// The processor's own prefetcher falls behind when each short fibre ends in a
/// mispredicted branch.
static void prefetchStreams(scf::ForOp loop) {
  llvm::SetVector<Value> arrays = arraysReadBy(loop);
  IndexBuilder builder(loop.getLoc(), OpBuilder::atBlockBegin(loop.getBody()));
  Value ahead = builder.add(loop.getInductionVar(), streamAhead);
  for (Value array : arrays)
    prefetch(builder, array, ahead, intoL1);
}

/// The arrays that a loop from `bound` reads in order.
static llvm::SetVector<Value> arraysWalkedFrom(memref::LoadOp bound) {
  llvm::SetVector<Value> arrays;
  for (Operation *cast : bound->getUsers())
    for (Operation *user : cast->getUsers())
      if (auto loop = dyn_cast<scf::ForOp>(user);
          loop && loop.getLowerBound().getDefiningOp() == cast)
        arrays.set_union(arraysReadBy(loop));
  return arrays;
}

/// A fibre that another's coordinate picks, or a subscript, lies anywhere:
/// first its bounds are fetched, and then its first coordinates.
static void prefetchFibre(memref::LoadOp bound) {
  Value pos = bound.getMemRef();
  if (!isOfKind(pos, rt::ArrayKind::Pos))
    return;
  Value parent = bound.getIndices().front();
  std::optional<WalkedCoordinate> walked = findWalkedCoordinate(parent);
  if (!walked || !parent.getDefiningOp<arith::IndexCastOp>() ||
      walked->loop != bound->getParentOfType<LoopLikeOpInterface>())
    return;
  bool isSubscript = isOfKind(walked->load.getMemRef(), rt::ArrayKind::Values);
  if (!isSubscript && (walked->loop != bound->getParentOp() ||
                       !isOfKind(walked->load.getMemRef(), rt::ArrayKind::Crd)))
    return;

  IndexBuilder builder(bound);
  prefetch(builder, pos, emitAhead(builder, parent, *walked, 2 * nearAhead),
           intoL1);
  // A coordinate of the same level is in range, but a subscript may not be.
  Value guess = emitAhead(builder, parent, *walked, nearAhead);
  if (isSubscript)
    guess = arith::MinUIOp::create(builder, guess,
                                   builder.add(builder.lengthOf(pos), -1));
  Value begin = builder.loadIndex(pos, guess);
  llvm::SetVector<Value> arrays;
  if (isSubscript)
    arrays = arraysWalkedFrom(bound);
  for (Value crd : pos.getParentBlock()->getArguments())
    if (isOfKind(crd, rt::ArrayKind::Crd) &&
        rt::roleOf(crd)->level == rt::roleOf(pos)->level)
      arrays.insert(crd);
  for (Value array : arrays)
    for (int64_t line : {0, 1})
      prefetch(builder, array,
               builder.add(begin, line * elementsPerLine(array.getType())),
               intoL1);
}

/// A single number is worth fetching early only in a loop that has nothing else
/// to wait for: one that stores each result, and sums nothing.
static bool isLoneGather(memref::LoadOp load) {
  auto loop = dyn_cast<scf::ForOp>(load->getParentOp());
  return isOfKind(load.getMemRef(), rt::ArrayKind::Values) && loop &&
         loop.getNumResults() == 0 && matchPattern(loop.getStep(), m_One()) &&
         rt::independentMark(load.getContext()).isAttrPresent(loop) &&
         loop.getOps<scf::ForOp>().empty();
}

namespace {
struct Prefetch : impl::PrefetchBase<Prefetch> {
  void runOnOperation() override {

    if (isOnGpu(getOperation()))
      return;
    DenseMap<Value, Value> jumpsAbout;
    getOperation()->walk([&](Operation *op) {
      auto gather = [&](auto load) {
        // A sweep might take its sample in each iteration.
        if (op->getParentOfType<rt::KernelOp>())
          prefetchGather(load, load->getOperand(0), load.getIndices().front(),
                         jumpsAbout);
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
