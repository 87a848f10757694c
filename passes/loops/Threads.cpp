#include "passes/loops/Threads.h"

#include "dialects/it/Domain.h"
#include "dialects/ta/Operators.h"
#include "passes/support/OuterLoop.h"
#include "passes/support/Statement.h"

using namespace mlir;

namespace halley {

using it::Axis;

//===-- What the tree implies ---------------------------------------------===//

static SmallVector<it::ForOp> loopsOn(Axis axis, Operation *root) {
  return llvm::filter_to_vector(opsIn<it::ForOp>(root), [&](it::ForOp loop) {
    return loop.getAxis() == axis;
  });
}

/// Whether another lane may fold into the same place, the next time that `loop`
/// runs.
static bool needsBarrier(it::ForOp loop) {
  auto kernel = loop->getParentOfType<it::KernelOp>();
  it::WriteOp write = kernel.getWrite();
  return !loop.getCursors().empty() &&
         outcomeOf(kernel) == rt::Outcome::Stores && loop->isAncestor(write) &&
         write.getKind() == it::WriteKind::Accumulate &&
         loop->getParentOp() != outerLoopOf(kernel);
}

static bool cooperates(it::ForOp loop) {
  return loop.getNumResults() > 0 || needsBarrier(loop);
}

/// The level that lanes run along, if it is the second, and beneath the
/// position that is a task's number.
static bool isBalanced(it::KernelOp kernel) {
  it::ForOp outer = outerLoopOf(kernel);
  SmallVector<it::ForOp> along = loopsOn(Axis::Along, kernel);
  if (outcomeOf(kernel) != rt::Outcome::Stores ||
      outer.getAxis() != Axis::Tasks || along.empty() ||
      along.front().getCursors().empty())
    return false;
  Value parent = it::parentOf(along.front().getCursors().front());
  auto type = cast<it::CursorType>(parent.getType());
  if (type.getDepth() != 1 ||
      type.getFormat().getLevels()[1] != ta::LevelKind::CU)
    return false;
  auto locate = parent.getDefiningOp<it::LocateOp>();
  if (outer.getCursors().empty())
    return locate && locate.getCoordinate() == outer.getCoordinate() &&
           type.getFormat().getLevels().front() == ta::LevelKind::D &&
           outer.getDomain().getDefiningOp<it::RangeOp>() &&
           locate.getSize() == outer.getSize();
  return parent == outer.getCursors().front() &&
         outer.getDomain().getDefiningOp<it::LevelOp>();
}

//===-- Loops -------------------------------------------------------------===//

scf::ForOp Threads::countTasks(Span span, ValueRange initial,
                               Frame::LoopBody body) {
  Type index = frame.getIndexType();
  rt::Outcome outcome = outcomeOf(kernel);
  auto tasks = rt::TasksOp::create(
      frame, index, index, index, frame.sub(span.end, span.begin),
      outcome == rt::Outcome::Accumulates || outcome == rt::Outcome::Assembles);
  return frame.stridedLoop(
      tasks.getBegin(), tasks.getEnd(), tasks.getStep(), initial,
      [&](Value task, ValueRange carried) {
        if (!isBalanced(kernel))
          return body(frame.add(span.begin, task), carried);
        Value instead = rt::TaskOp::create(frame, index, task);
        return frame.branch(frame.atMost(frame.index(0), instead), [&] {
          return body(frame.add(span.begin, instead), {});
        });
      });
}

/// Lanes along wait for the whole group, so all lanes across must have as many
/// iterations. An idle one repeats the last.
scf::ForOp Threads::countInStep(rt::LanesOp lanes, Span span,
                                ValueRange initial, Frame::LoopBody body) {
  return frame.stridedLoop(
      span.begin, span.end, lanes.getCount(), initial,
      [&](Value first, ValueRange carried) {
        Value own = frame.add(first, lanes.getLane());
        Value busy = isBusy = frame.less(own, span.end);
        Values next = body(frame.min(own, frame.add(span.end, -1)), carried);
        isBusy = {};
        for (auto [value, before] : llvm::zip(next, carried))
          value = frame.select(busy, value, before);
        return next;
      });
}

Values Threads::foldLanes(it::ForOp loop, rt::LanesOp lanes, ValueRange own) {
  auto exchange = [&](Value total, Value round) {
    SmallVector<Value> parts = ta::emitParts(frame, frame.getLoc(), total);
    for (Value &part : parts)
      part = rt::ExchangeOp::create(frame, part, round, lanes.getAcross());
    return ta::emitFromParts(frame, frame.getLoc(), parts);
  };
  return frame.countedLoop(
      frame.index(0), lanes.getRounds(), own,
      [&](Value round, ValueRange totals) {
        Values next = totals;
        for (auto [number, total] : llvm::enumerate(next))
          // resultsOf knows whether there was an iteration.
          if (loop.getCombiner(number) != ta::Operator::Or ||
              !Frame::isTrue(loop.getYield().getOperand(number)))
            total =
                ta::emitFold(frame, frame.getLoc(), loop.getCombiner(number),
                             total, exchange(total, round));
        return next;
      });
}

Values Threads::count(it::ForOp loop, Span span, ValueRange initial,
                      Frame::LoopBody body,
                      function_ref<void(scf::ForOp)> mark) {
  if (loop.getAxis() == Axis::Tasks) {
    scf::ForOp counted = countTasks(span, initial, body);
    mark(counted);
    return counted.getResults();
  }
  Type index = frame.getIndexType();
  auto lanes = rt::LanesOp::create(frame, index, index, index,
                                   loop.getAxis() == Axis::Across);
  scf::ForOp counted =
      lanes.getAcross() && llvm::any_of(loopsOn(Axis::Along, loop), cooperates)
          ? countInStep(lanes, span, initial, body)
          : frame.stridedLoop(frame.add(span.begin, lanes.getLane()), span.end,
                              lanes.getCount(), initial, body);
  mark(counted);
  if (needsBarrier(loop))
    rt::BarrierOp::create(frame);
  return initial.empty() ? Values()
                         : foldLanes(loop, lanes, counted.getResults());
}

Value Threads::isWriter(it::WriteOp write) {
  Type index = frame.getIndexType();
  Value isFirst = isBusy ? isBusy : frame.truth(true);
  for (Axis axis : {Axis::Along, Axis::Across}) {
    SmallVector<it::ForOp> loops = loopsOn(axis, kernel);
    if (!loops.empty() && llvm::none_of(loops, [&](it::ForOp loop) {
          return loop->isAncestor(write);
        })) {
      auto lanes =
          rt::LanesOp::create(frame, index, index, index, axis == Axis::Across);
      isFirst =
          frame.both(isFirst, frame.equal(lanes.getLane(), frame.index(0)));
    }
  }
  return isFirst;
}

//===-- The launch --------------------------------------------------------===//

static void describeOuterLoop(rt::GridOp grid, it::ForOp outer) {
  grid.setCut(outer.getAxis() == Axis::Parts);
  if (it::contains<it::RangeOp>(outer.getDomain()))
    return;
  for (it::LevelOp level : it::levelsOf(outer.getDomain())) {
    bool spans = level.getParent().getDefiningOp<it::SpanOp>();
    if (!spans && !level.getParent().getDefiningOp<it::RootOp>())
      continue;
    grid.getWalksMutable().append(it::tensorOf(level.getParent()));
    grid.setWalkedLevel(level.getParent().getType().getDepth());
    grid.setSpansFibres(spans);
  }
}

static void describeLanes(rt::GridOp grid, it::KernelOp kernel) {
  // A size that the kernel itself computes is no more than a guide.
  auto sizeOf = [&](it::ForOp loop) {
    return kernel.getBodyRegion().isAncestor(loop.getSize().getParentRegion())
               ? grid.getExtent()
               : loop.getSize();
  };
  SmallVector<it::ForOp> across = loopsOn(Axis::Across, kernel),
                         along = loopsOn(Axis::Along, kernel);
  if (!across.empty())
    grid.getAcrossMutable().assign(sizeOf(across.front()));
  grid.setTiles(!across.empty() && llvm::none_of(across, cooperates));
  grid.setCooperates(llvm::any_of(along, cooperates));
  grid.setBalanced(isBalanced(kernel));
  if (along.empty())
    return;
  it::ForOp first = along.front();
  if (first.getCursors().empty()) {
    grid.getAlongMutable().assign(sizeOf(first));
    grid.setStrided(!runsOverNeighbours(first) &&
                    runsOverNeighbours(outerLoopOf(kernel)));
    return;
  }
  Value cursor = first.getCursors().front();
  grid.getFibresMutable().assign(it::tensorOf(cursor));
  grid.setFibreLevel(cast<it::CursorType>(cursor.getType()).getDepth() - 1);
}

Value Threads::launch(it::KernelOp kernel, StringRef function,
                      ValueRange arguments) {
  ImplicitLocOpBuilder builder(kernel.getLoc(), kernel);
  it::ForOp outer = outerLoopOf(kernel);
  rt::Outcome outcome = outcomeOf(kernel);
  Value destination = kernel.getDestination();
  Value fill =
      outcome == rt::Outcome::Assembles
          ? ta::emitConstant(builder, kernel.getLoc(), kernel.getFill())
          : Value();

  rt::GridOp::Properties properties;
  properties.setOutcome(rt::OutcomeAttr::get(builder.getContext(), outcome));
  properties.setKernel(SymbolRefAttr::get(builder.getContext(), function));
  properties.operandSegmentSizes = {int32_t(arguments.size()), 1};
  Values operands = arguments;
  operands.push_back(outer ? Value(outer.getSize())
                           : arith::ConstantIndexOp::create(builder, 1));
  auto grid = rt::GridOp::create(
      builder, destination ? TypeRange() : TypeRange(kernel->getResults()),
      operands, properties, {});
  if (outer) {
    describeOuterLoop(grid, outer);
    describeLanes(grid, kernel);
  }
  if (destination)
    grid.getTargetMutable().assign(destination);

  switch (outcome) {
  case rt::Outcome::Stores:
    return destination;
  case rt::Outcome::Accumulates:
    grid.setCombiner(kernel.getCombinerOrAny());
    return destination;
  case rt::Outcome::Reduces:
    grid.setCombiner(
        outer ? outer.getCombiner(
                    cast<OpResult>(kernel.getBody()->back().getOperand(0))
                        .getResultNumber())
              : ta::Operator::Any);
    return grid.getResult();
  case rt::Outcome::Assembles:
    grid.setCombiner(kernel.getCombinerOrAny());
    grid.getSizesMutable().assign(kernel.getSizes());
    grid.getFillMutable().assign(fill);
    grid.setOrdered(emitsInOrder(kernel));
    if (Value shares = kernel.getShares())
      grid.getSharesMutable().assign(shares);
    grid.setSharedLevels(kernel.getSharedLevels());
    return grid.getResult();
  }
}

} // namespace halley
