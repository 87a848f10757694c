#include "passes/loops/Merge.h"

#include "dialects/it/Domain.h"

#include <limits>

using namespace mlir;

namespace halley {

static constexpr int64_t pastEveryCoordinate =
    std::numeric_limits<int64_t>::max();

/// A driver steps unless it is still behind this many positions on.
static constexpr int64_t gallopDistance = 8;

/// Whether the candidate can lie past `level`'s next coordinate.
static bool mayLag(Value domain, Value level) {
  if (domain == level)
    return false;
  auto either = domain.getDefiningOp<it::UnionOp>();
  return !either ||
         (mayLag(either.getLhs(), level) && mayLag(either.getRhs(), level));
}

Values Merge::flatten(const State &state) const {
  Values values = state.positions;
  if (range.begin)
    values.push_back(state.floor);
  llvm::append_range(values, state.carried);
  return values;
}

Merge::State Merge::unflatten(ValueRange values) const {
  ValueRange rest = values.drop_front(drivers.size());
  return {values.take_front(drivers.size()),
          range.begin ? rest.front() : Value(),
          rest.drop_front(range.begin ? 1 : 0)};
}

size_t Merge::numberOf(it::LevelOp level) const {
  return std::ranges::find(drivers, level, &Driver::op) - drivers.begin();
}

Value Merge::hasMore(Value formula, const State &state) {
  if (it::isWholeRange(formula))
    return frame.less(state.floor, range.end);
  Operation *op = formula.getDefiningOp();
  if (auto point = dyn_cast<it::PointOp>(op))
    return frame.isBetween(state.floor, frame.lookUp(point.getCoordinate()),
                           range.end);
  if (auto level = dyn_cast<it::LevelOp>(op))
    return frame.less(state.positions[numberOf(level)],
                      drivers[numberOf(level)].positions.end);
  Value lhs = isa<it::WhenOp>(op) ? frame.lookUp(op->getOperand(0))
                                  : hasMore(op->getOperand(0), state);
  Value rhs = hasMore(op->getOperand(1), state);
  return isa<it::UnionOp>(op) && !stopsAtFirstEnd ? frame.either(lhs, rhs)
                                                  : frame.both(lhs, rhs);
}

Value Merge::nextCoordinate(size_t which, const State &state) {
  const Driver &driver = drivers[which];
  it::LevelOp level = driver.op;
  Value isLive = stopsAtFirstEnd || it::isWithin(domain, level)
                     ? frame.truth(true)
                     : hasMore(level, state);
  Value stored = frame.loadIndex(
      driver.level.crd(),
      frame.select(isLive, state.positions[which], frame.index(0)));
  return frame.select(isLive, stored, frame.index(pastEveryCoordinate));
}

Value Merge::candidate(Value formula, const State &state,
                       ArrayRef<Value> next) {
  // While the loop runs, the floor is in the range, and no driver is below it.
  if (it::isWholeRange(formula))
    return state.floor;
  Operation *op = formula.getDefiningOp();
  if (auto point = dyn_cast<it::PointOp>(op))
    return frame.select(hasMore(point, state),
                        frame.lookUp(point.getCoordinate()),
                        frame.index(pastEveryCoordinate));
  if (auto level = dyn_cast<it::LevelOp>(op))
    return next[numberOf(level)];
  Value rhs = candidate(op->getOperand(1), state, next);
  if (isa<it::WhenOp>(op))
    return frame.select(frame.lookUp(op->getOperand(0)), rhs,
                        frame.index(pastEveryCoordinate));
  Value lhs = candidate(op->getOperand(0), state, next);
  return isa<it::UnionOp>(op) ? frame.min(lhs, rhs) : frame.max(lhs, rhs);
}

/// Steps without a branch between fibres of like lengths, and gallops along a
/// much longer one.
Value Merge::catchUp(size_t which, Value position, Value lags, Value target) {
  const Driver &driver = drivers[which];
  Value end = driver.positions.end;
  Value ahead =
      frame.min(frame.add(position, gallopDistance), frame.add(end, -1));
  // Which driver lags is hard to predict, so the branch avoids asking. One that
  // has positions left and does not lag is not behind further on, either.
  it::LevelOp level = driver.op;
  Value mayGallop = it::isWithin(domain, level) ? frame.truth(true) : lags;
  Value sample = frame.loadIndex(
      driver.level.crd(), frame.select(mayGallop, ahead, frame.index(0)));
  return frame
      .branch(
          frame.both(mayGallop, frame.less(sample, target)),
          [&] {
            return Values{frame.seek(driver.level.crd(), ahead, end, target)};
          },
          [&] { return Values{frame.countIf(position, lags)}; })
      .front();
}

Merge::State Merge::visit(State state, ArrayRef<Value> next, Value coordinate,
                          Traversal::Body body) {
  SmallVector<Cursor> cursors;
  for (auto [driver, position, own] :
       llvm::zip(drivers, state.positions, next)) {
    it::LevelOp level = driver.op;
    Value present = it::isWithin(domain, level) ? frame.truth(true)
                                                : frame.equal(own, coordinate);
    Cursor &cursor = cursors.emplace_back(
        driver.level.at(position, driver.positions.end, coordinate, present));
    // Skipping a select here shortens the chain from one iteration to the next.
    if (stopsAtFirstEnd)
      cursor.position = position;
    position = cursor.end ? frame.select(present, cursor.end, position)
                          : frame.countIf(position, present);
  }
  state.carried = body(coordinate, cursors, state.carried);
  if (state.floor)
    state.floor = frame.add(coordinate, 1);
  return state;
}

Values Merge::step(const State &state, Traversal::Body body) {
  Values next;
  for (size_t which : llvm::seq(drivers.size()))
    next.push_back(nextCoordinate(which, state));
  Value coordinate = candidate(domain, state, next);

  Values lags(drivers.size());
  Value anyLags = frame.truth(false);
  for (auto [which, driver] : llvm::enumerate(drivers))
    if (it::LevelOp level = driver.op; mayLag(domain, level)) {
      lags[which] = frame.less(next[which], coordinate);
      anyLags = frame.either(lags[which], anyLags);
    }
  return frame.branch(
      frame.negate(anyLags),
      [&] { return flatten(visit(state, next, coordinate, body)); },
      [&] {
        State after = state;
        for (auto [which, position] : llvm::enumerate(after.positions))
          if (lags[which])
            position = catchUp(which, position, lags[which], coordinate);
        return flatten(after);
      });
}

Merge::State Merge::run(ValueRange initial, Traversal::Body body,
                        std::optional<uint64_t> until) {
  State first = {
      llvm::map_to_vector(drivers,
                          [](const Driver &d) { return d.positions.begin; }),
      range.begin, initial};
  return unflatten(frame.whileLoop(
      flatten(first),
      [&](ValueRange values) {
        State state = unflatten(values);
        Value more = hasMore(domain, state);
        return until ? frame.both(more, frame.negate(state.carried[*until]))
                     : more;
      },
      [&](ValueRange values) { return step(unflatten(values), body); }));
}

} // namespace halley
