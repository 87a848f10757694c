#include "passes/Passes.h"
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
/// Into L2, which keeps more misses in flight than L1 does.
static constexpr unsigned secondLevel = 2, firstLevel = 3;

/// The load of a loop's coordinate that `position` is computed from, if any.
static memref::LoadOp findCoordinate(Value position, scf::ForOp &loop) {
  Operation *op = position.getDefiningOp();
  if (auto load = dyn_cast_or_null<memref::LoadOp>(op)) {
    loop = scf::getForInductionVarOwner(load.getIndices().front());
    return loop ? load : memref::LoadOp();
  }
  if (!isa_and_present<arith::AddIOp, arith::MulIOp, arith::IndexCastOp>(op))
    return {};
  memref::LoadOp deepest;
  for (Value operand : op->getOperands()) {
    scf::ForOp owner;
    memref::LoadOp load = findCoordinate(operand, owner);
    if (load && (!deepest || loop->isProperAncestor(owner)))
      std::tie(deepest, loop) = std::pair(load, owner);
  }
  return deepest;
}

/// `value`, with the loads in `mapping` replaced.
static Value recompute(OpBuilder &builder, Value value, scf::ForOp loop,
                       IRMapping &mapping) {
  Operation *op = value.getDefiningOp();
  if (mapping.contains(value) || !op || !loop->isProperAncestor(op) ||
      !isa<arith::ArithDialect>(op->getDialect()))
    return mapping.lookupOrDefault(value);
  for (Value operand : op->getOperands())
    recompute(builder, operand, loop, mapping);
  return builder.clone(*op, mapping)->getResult(0);
}

static Value plus(ImplicitLocOpBuilder &builder, Value value, int64_t offset) {
  return builder.createOrFold<arith::AddIOp>(
      value, arith::ConstantIndexOp::create(builder, offset));
}

/// What `value` will be when `coordinate` is that of a later entry.
static Value recomputeAhead(ImplicitLocOpBuilder &builder, Value value,
                            memref::LoadOp coordinate, scf::ForOp loop,
                            int64_t distance) {
  Value crd = coordinate.getMemRef();
  Value last = plus(builder, memref::DimOp::create(builder, crd, 0), -1);
  Value ahead = arith::MinSIOp::create(
      builder, plus(builder, loop.getInductionVar(), distance), last);
  IRMapping mapping;
  mapping.map(coordinate.getResult(),
              memref::LoadOp::create(builder, crd, ahead).getResult());
  return recompute(builder, value, loop, mapping);
}

static bool hasFibreLoopInside(scf::ForOp loop) {
  return llvm::any_of(loop.getOps<scf::ForOp>(), walksOneFibre);
}

/// Whether a long crd array jumps about, by a sample. Where neighbours are
/// common, as in a stencil, what is gathered is in the cache already.
static Value emitIsScattered(Value crd) {
  constexpr int64_t samples = 32, leastNeighbours = 4, leastStride = 128;
  ImplicitLocOpBuilder builder(crd.getLoc(), crd.getContext());
  builder.setInsertionPointAfterValue(crd);
  auto index = [&](int64_t number) -> Value {
    return arith::ConstantIndexOp::create(builder, number);
  };
  auto compare = [&](arith::CmpIPredicate predicate, Value a, Value b) {
    return arith::CmpIOp::create(builder, predicate, a, b).getResult();
  };
  auto coordinateAt = [&](Value position) -> Value {
    return arith::IndexCastOp::create(
        builder, builder.getIndexType(),
        memref::LoadOp::create(builder, crd, position));
  };
  Value stride = arith::DivUIOp::create(
      builder, memref::DimOp::create(builder, crd, 0), index(samples));
  Value isLong = compare(arith::CmpIPredicate::sge, stride, index(leastStride));
  Value count =
      arith::SelectOp::create(builder, isLong, index(samples), index(0));
  auto neighbours = scf::ForOp::create(
      builder, index(0), count, index(1), index(0),
      [&](OpBuilder &, Location, Value sample, ValueRange found) {
        // The sample's own number keeps it out of step with a regular pattern.
        Value at = arith::AddIOp::create(
            builder, arith::MulIOp::create(builder, sample, stride), sample);
        Value next = coordinateAt(arith::AddIOp::create(builder, at, index(1)));
        Value gap = arith::SubIOp::create(builder, next, coordinateAt(at));
        Value isNear = arith::IndexCastUIOp::create(
            builder, builder.getIndexType(),
            compare(arith::CmpIPredicate::eq, gap, index(1)));
        scf::YieldOp::create(
            builder,
            arith::AddIOp::create(builder, found[0], isNear).getResult());
      });
  return arith::AndIOp::create(builder, isLong,
                               compare(arith::CmpIPredicate::slt,
                                       neighbours.getResult(0),
                                       index(leastNeighbours)));
}

static void prefetchGather(Operation *gather, Value array, Value position,
                           DenseMap<Value, Value> &isScattered) {
  auto vector = dyn_cast<VectorType>(gather->getResult(0).getType());
  int64_t length = vector ? vector.getNumElements() : 1;
  int64_t perLine = elementsPerLine(array.getType());
  scf::ForOp loop;
  memref::LoadOp coordinate = findCoordinate(position, loop);
  if (!coordinate || (vector && 2 * length < perLine))
    return;
  ImplicitLocOpBuilder builder(gather->getLoc(), gather);

  Value crd = coordinate.getMemRef();
  Value &isWanted = isScattered[crd];
  if (!isWanted)
    isWanted = emitIsScattered(crd);
  builder.setInsertionPoint(
      scf::IfOp::create(builder, isWanted, /*withElseRegion=*/false)
          .thenYield());
  Value row = recomputeAhead(builder, position, coordinate, loop,
                             hasFibreLoopInside(loop) ? nearAhead : farAhead);
  for (int64_t offset = 0; offset < length; offset += perLine)
    memref::PrefetchOp::create(builder, array, plus(builder, row, offset),
                               /*isWrite=*/false, secondLevel,
                               /*isDataCache=*/true);
}

/// The processor's own prefetcher falls behind when each short fibre ends in a
/// mispredicted branch.
static void prefetchStreams(scf::ForOp loop) {
  llvm::SetVector<Value> arrays;
  for (Operation *user : loop.getInductionVar().getUsers())
    if (isa<memref::LoadOp, vector::LoadOp>(user))
      arrays.insert(user->getOperand(0));
  auto builder =
      ImplicitLocOpBuilder::atBlockBegin(loop.getLoc(), loop.getBody());
  Value ahead = arith::AddIOp::create(
      builder, loop.getInductionVar(),
      arith::ConstantIndexOp::create(builder, streamAhead));
  for (Value array : arrays)
    memref::PrefetchOp::create(builder, array, ahead, /*isWrite=*/false,
                               firstLevel, /*isDataCache=*/true);
}

/// A fibre that another's coordinate picks lies anywhere: first its bounds are
/// fetched, and then its first coordinates.
static void prefetchFibre(memref::LoadOp bound) {
  auto pos = bound.getMemRef().getDefiningOp<rt::ArrayOp>();
  Value parent = bound.getIndices().front();
  if (!pos || pos.getKind() != rt::ArrayKind::Pos ||
      !parent.getDefiningOp<arith::IndexCastOp>())
    return;
  scf::ForOp loop;
  memref::LoadOp coordinate = findCoordinate(parent, loop);
  // The guess must be a coordinate of the same level, or the load could stray.
  auto source = coordinate ? coordinate.getMemRef().getDefiningOp<rt::ArrayOp>()
                           : rt::ArrayOp();
  if (!source || source.getKind() != rt::ArrayKind::Crd ||
      loop != bound->getParentOp())
    return;
  ImplicitLocOpBuilder builder(bound.getLoc(), bound);
  auto prefetch = [&](Value array, Value position) {
    memref::PrefetchOp::create(builder, array, position, /*isWrite=*/false,
                               firstLevel, /*isDataCache=*/true);
  };
  prefetch(pos,
           recomputeAhead(builder, parent, coordinate, loop, 2 * nearAhead));
  Value begin = arith::IndexCastOp::create(
      builder, builder.getIndexType(),
      memref::LoadOp::create(
          builder, pos,
          recomputeAhead(builder, parent, coordinate, loop, nearAhead)));
  for (auto crd : pos->getBlock()->getOps<rt::ArrayOp>())
    if (crd.getKind() == rt::ArrayKind::Crd &&
        crd.getTensor() == pos.getTensor() && crd.getLevel() == pos.getLevel())
      for (int64_t line : {0, 1})
        prefetch(crd,
                 plus(builder, begin, line * elementsPerLine(crd.getType())));
}

/// A single number is worth fetching early only in a loop that has nothing else
/// to wait for: one that stores each result, and sums nothing.
static bool isLoneGather(memref::LoadOp load) {
  auto loop = dyn_cast<scf::ForOp>(load->getParentOp());
  auto array = load.getMemRef().getDefiningOp<rt::ArrayOp>();
  return array && array.getKind() == rt::ArrayKind::Values && loop &&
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
