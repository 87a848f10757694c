#include "passes/loops/Threads.h"

#include "dialects/ta/Operators.h"
#include "passes/loops/Axes.h"
#include "passes/support/OuterLoop.h"

using namespace mlir;

namespace halley {

using it::Axis;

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

} // namespace halley
