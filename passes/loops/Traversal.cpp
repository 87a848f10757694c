#include "passes/loops/Traversal.h"

#include "dialects/it/Domain.h"
#include "passes/loops/Merge.h"
#include "passes/support/OuterLoop.h"

using namespace mlir;

namespace halley {

/// Galloping to a coordinate costs about as much as this many table lookups.
static constexpr int64_t lookupsPerGallop = 32;

Traversal::Traversal(Frame &frame, it::ForOp loop, SmallVector<Driver> given,
                     std::optional<Span> part, Threads *threads)
    : frame(frame), loop(loop), threads(threads), drivers(std::move(given)) {
  SmallVector<Value> conditions;
  domain = it::withoutConditions(loop.getDomain(), conditions);
  auto guarded = [&](Span span) {
    for (Value condition : conditions)
      span.end = frame.select(frame.lookUp(condition), span.end, span.begin);
    return span;
  };
  if (it::contains<it::RangeOp>(domain) || it::contains<it::PointOp>(domain))
    range = guarded(part ? *part
                         : Span{frame.index(0), frame.lookUp(loop.getSize())});
  for (Driver &driver : drivers)
    driver.positions = guarded(driver.level.positions(part));
}

Value Traversal::maxIterationsOf(Value formula) {
  auto length = [&](Span span) { return frame.sub(span.end, span.begin); };
  return llvm::TypeSwitch<Operation *, Value>(formula.getDefiningOp())
      .Case([&](it::RangeOp) { return length(range); })
      .Case([&](it::PointOp) { return frame.index(1); })
      .Case([&](it::LevelOp op) {
        return length(std::ranges::find(drivers, op, &Driver::op)->positions);
      })
      .Case([&](it::UnionOp op) {
        Value lhs = maxIterationsOf(op.getLhs());
        return frame.add(lhs, maxIterationsOf(op.getRhs()));
      })
      .Case([&](it::IntersectOp op) {
        Value lhs = maxIterationsOf(op.getLhs());
        return frame.min(lhs, maxIterationsOf(op.getRhs()));
      })
      .Case([&](it::WhenOp op) {
        Value most = maxIterationsOf(op.getDomain());
        return frame.select(frame.lookUp(op.getCondition()), most,
                            frame.index(0));
      });
}

bool Traversal::isCounted() { return isCountable(loop); }

bool Traversal::hasTwoUniqueLevels() {
  return drivers.size() == 2 && llvm::all_of(drivers, [&](Driver &driver) {
           return driver.level.isUnique() &&
                  llvm::is_contained(domain.getDefiningOp()->getOperands(),
                                     driver.op.getResult());
         });
}

/// Passes on what the tree knows of the loop, for the passes on vectors.
void Traversal::mark(scf::ForOp counted) {
  MLIRContext *context = frame.getContext();
  UnitAttr unit = frame.getUnitAttr();
  if (!threads && loop.getKind() != it::LoopKind::Ordered && drivers.size() < 2)
    rt::independentMark(context).setAttr(counted, unit);
  if (isCounted() && !loop.getCombiners().empty() &&
      loop.getCombiner(0) == ta::Operator::Add &&
      ta::isInexact(loop.getType(0)))
    rt::longSumMark(context).setAttr(counted, unit);
  bool walksRow = !drivers.empty() &&
                  drivers.front().op.getCursorType().getDepth() > 1 &&
                  !drivers.front().op.getParent().getDefiningOp<it::SpanOp>();
  if (walksRow || (!drivers.empty() && isa<it::ForOp>(loop->getParentOp())))
    rt::fibreMark(context).setAttr(counted, unit);
}

Values Traversal::count(Span span, ValueRange initial, Frame::LoopBody body) {
  if (loop.getAxis() && isCounted())
    return threads->count(loop, span, initial, body,
                          [&](scf::ForOp counted) { mark(counted); });
  std::optional<uint64_t> until = loop.getUntil();
  if (!until) {
    scf::ForOp counted =
        frame.stridedLoop(span.begin, span.end, frame.index(1), initial, body);
    mark(counted);
    return counted.getResults();
  }
  Values state = initial;
  state.push_back(span.begin);
  state = frame.whileLoop(
      state,
      [&](ValueRange now) {
        Value hasMore = frame.less(now.back(), span.end);
        return frame.both(hasMore, frame.negate(now[*until]));
      },
      [&](ValueRange now) {
        Values next = body(now.back(), now.drop_back());
        next.push_back(frame.add(now.back(), 1));
        return next;
      });
  state.pop_back();
  return state;
}

/// Visits one driver's positions from `begin`, with any other absent.
Values Traversal::countAlong(size_t which, Value begin, ValueRange initial,
                             Body body) {
  const Driver &driver = drivers[which];
  return count(
      {begin, driver.positions.end}, initial,
      [&](Value position, ValueRange carried) {
        Value coordinate = frame.loadIndex(driver.level.crd(), position);
        auto cursors = llvm::map_to_vector(drivers, [&](const Driver &other) {
          return &other == &driver ? driver.level.at(position, {}, coordinate,
                                                     frame.truth(true))
                                   : other.level.absent();
        });
        return body(coordinate, cursors, carried);
      });
}

/// While both sides last, neither needs to be tested for its end.
Values Traversal::unite(ValueRange initial, Body body) {
  Merge::State state = Merge(frame, domain, drivers, range,
                             /*stopsAtFirstEnd=*/true)
                           .run(initial, body, {});
  for (size_t side : {0, 1})
    state.carried =
        countAlong(side, state.positions[side], state.carried, body);
  return state.carried;
}

/// Walks one side of an intersection, and finds the other in its table.
Values Traversal::probe(size_t tabulated, ValueRange initial, Body body) {
  const Driver &sought = drivers[tabulated], &walked = drivers[1 - tabulated];
  Value slots = sought.table.value_or(Table()).slots;
  // Matches are hard to predict, so a short pure body runs whether or not, at
  // position 0. A value can always be loaded there, but not a level beneath it,
  // and it is no position to gather from.
  bool speculates = isMemoryEffectFree(loop) && isInnermost() &&
                    sought.level.isLast() &&
                    loop.getOps<it::GatherOp>().empty();
  return countAlong(
      1 - tabulated, walked.positions.begin, initial,
      [&](Value coordinate, ArrayRef<Cursor> given, ValueRange carried) {
        Value slot = frame.loadIndex(slots, coordinate);
        Value matches = frame.less(frame.index(0), slot);
        SmallVector<Cursor> cursors(given);
        cursors[tabulated] =
            sought.level.at(frame.max(frame.add(slot, -1), frame.index(0)), {},
                            coordinate, frame.truth(true));
        auto visit = [&] { return body(coordinate, cursors, carried); };
        if (!speculates)
          return frame.branch(matches, visit, [&] { return Values(carried); });
        Values next = visit();
        for (auto [value, before] : llvm::zip(next, carried))
          value = frame.select(matches, value, before);
        return next;
      });
}

Values Traversal::run(ValueRange initial, Body body) {
  auto merge = [&] {
    return Merge(frame, domain, drivers, range, /*stopsAtFirstEnd=*/false)
        .run(initial, body, loop.getUntil())
        .carried;
  };
  if (drivers.empty() && isCounted())
    return count(range, initial, [&](Value coordinate, ValueRange carried) {
      return body(coordinate, {}, carried);
    });
  if (auto point = domain.getDefiningOp<it::PointOp>()) {
    Value coordinate = frame.lookUp(point.getCoordinate());
    return frame.branch(
        frame.isBetween(range.begin, coordinate, range.end),
        [&] { return body(coordinate, {}, initial); },
        [&] { return Values(initial); });
  }
  if (isCounted())
    return countAlong(0, drivers.front().positions.begin, initial, body);
  if (!hasTwoUniqueLevels())
    return merge();
  if (domain.getDefiningOp<it::UnionOp>())
    return isInnermost() && !loop.getUntil() ? unite(initial, body) : merge();
  for (size_t side : {0, 1})
    if (std::optional<Table> table = drivers[side].table) {
      Value own = frame.add(maxIterationsOf(drivers[side].op), 1);
      Value isAffordable =
          frame.less(maxIterationsOf(drivers[1 - side].op),
                     frame.mul(own, frame.index(lookupsPerGallop)));
      return frame.branch(
          frame.both(table->exists, isAffordable),
          [&] { return probe(side, initial, body); }, merge);
    }
  return merge();
}

} // namespace halley
