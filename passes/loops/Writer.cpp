#include "passes/loops/Writer.h"

#include "dialects/ta/Operators.h"
#include "passes/support/OuterLoop.h"

using namespace mlir;

namespace halley {

using it::WriteKind;

/// A word of a workspace's bits covers 2^6 coordinates, and a mark 2^12.
static constexpr int64_t wordShift = 6, markShift = 12;

Writer::Writer(Frame &frame, it::WriteOp write, rt::Phase phase,
               Threads *threads)
    : frame(frame), write(write),
      kernel(write->getParentOfType<it::KernelOp>()), phase(phase),
      threads(threads) {
  if (threads && outcomeOf(kernel) != rt::Outcome::Stores)
    return;
  if (kernel.combines(it::Combination::Accumulate))
    values = rt::AccumulatorsOp::create(
        frame, Frame::arrayOf(kernel.getFill().getType()));
  else if (Value destination = kernel.getDestination())
    values = frame.array(destination, rt::ArrayKind::Values);
}

Type Writer::workspaceType() {
  return ta::totalTypeOf(kernel.getCombinerOrAny(), kernel.getFill().getType());
}

Values Writer::runLoop(Traversal &traversal, ValueRange initial,
                       Traversal::Body body) {
  if (phase == rt::Phase::Record)
    return traversal.run(initial, body);
  if (write.getKind() == WriteKind::Workspace) {
    auto dense = rt::WorkspaceOp::create(
        frame, frame.getI1Type(), Frame::arrayOf(workspaceType()),
        Frame::arrayOf(frame.getI64Type()), Frame::arrayOf(frame.getI8Type()));
    auto runWith = [&](rt::WorkspaceOp chosen) {
      workspace = chosen;
      return traversal.run(initial, body);
    };
    return frame.branch(
        phase == rt::Phase::Refill ? frame.truth(true) : dense.getExists(),
        [&] { return runWith(dense); }, [&] { return runWith({}); });
  }
  if (write.getKind() != WriteKind::Append)
    return traversal.run(initial, body);
  room = rt::ReserveOp::create(
      frame, Frame::arrayOf(kernel.getFormat().getIndexType()),
      Frame::arrayOf(kernel.getFill().getType()), traversal.maxIterations());
  // The loop also carries how much of the room is used.
  Values state = initial;
  state.push_back(frame.index(0));
  state = traversal.run(state, [&](Value coordinate, ArrayRef<Cursor> cursors,
                                   ValueRange carried) {
    count = carried.back();
    Values next = body(coordinate, cursors, carried.drop_back());
    next.push_back(count);
    return next;
  });
  rt::CloseFibreOp::create(frame,
                           frame.lookUp(write.getCoordinates().drop_back()),
                           state.pop_back_val());
  return state;
}

Value Writer::position(const Cursor *near) {
  Value position = near ? near->position : frame.index(0);
  auto sizes = kernel.getFormat().byLevel(kernel.getSizes());
  for (auto [size, coordinate] : llvm::drop_begin(
           llvm::zip(sizes, write.getCoordinates()), near ? near->depth : 0)) {
    if (!matchPattern(position, m_Zero()))
      position = frame.mul(position, frame.lookUp(size));
    position = frame.add(position, frame.lookUp(coordinate));
  }
  return position;
}

Value Writer::combine(Value old, Value value, bool mayFuse) {
  ta::Operator op = kernel.getCombinerOrAny();
  Location loc = frame.getLoc();
  Value widened = ta::emitCast(frame, loc, old, value.getType());
  Value combined =
      mayFuse && op == ta::Operator::Add
          ? ta::emitFold(frame, loc, op, widened, value)
          : ta::emitBinary(frame, loc, op, widened, value, value.getType());
  return ta::emitCast(frame, loc, combined, old.getType());
}

/// An absent entry is written too, and then overwritten, to spare a branch.
void Writer::append(Value value, Value present) {
  frame.store(frame.lookUp(write.getCoordinates().back()), room.getCrd(),
              count);
  frame.store(value, room.getValues(), count);
  count = frame.countIf(count, present);
}

/// Both forms of the workspace must round alike, as either may be in use.
void Writer::addToWorkspace(Value value) {
  Value coordinate = frame.lookUp(write.getCoordinates().back());
  value = ta::emitCast(frame, frame.getLoc(), value, workspaceType());
  if (!workspace) {
    rt::WorkspaceAddOp::create(frame, coordinate, value);
    return;
  }
  Value old = frame.load(workspace.getValues(), coordinate);
  frame.store(combine(old, value, /*mayFuse=*/false), workspace.getValues(),
              coordinate);
  if (phase == rt::Phase::Refill)
    return;
  auto shifted = [&](int64_t by) -> Value {
    return arith::ShRUIOp::create(frame, coordinate, frame.index(by));
  };
  Value word = shifted(wordShift);
  Value bit = arith::ShLIOp::create(
      frame, frame.index(1),
      frame.bitAnd(coordinate, frame.index((1 << wordShift) - 1)));
  frame.store(frame.bitOr(frame.loadIndex(workspace.getTouched(), word), bit),
              workspace.getTouched(), word);
  // Stores are what this loop waits for, and the mark is nearly always there.
  Value group = shifted(markShift);
  Value isMarked =
      frame.less(frame.index(0), frame.loadIndex(workspace.getMarks(), group));
  frame.branch(
      frame.negate(rt::LikelyOp::create(frame, frame.getI1Type(), isMarked)),
      [&] {
        frame.store(frame.index(1), workspace.getMarks(), group);
        return Values();
      });
}

Value Writer::isPresent() {
  return write.getPresent() ? frame.lookUp(write.getPresent())
                            : frame.truth(true);
}

void Writer::record(ValueRange row) {
  frame.branch(isPresent(), [&] {
    rt::RecordOp::create(frame, row, frame.lookUp(write.getCoordinates()));
    return Values();
  });
}

void Writer::emit(const Cursor *near) {
  Value value = frame.lookUp(write.getValue()), present = isPresent();
  if (threads)
    present = frame.both(present, threads->isWriter(write));
  else if (write.getKind() == WriteKind::Append)
    return append(value, present);
  frame.branch(present, [&] {
    if (threads && !values) {
      rt::EmitOp::create(frame, value,
                         write.isPositional()
                             ? Values{position(near)}
                             : frame.lookUp(write.getCoordinates()));
    } else if (write.getKind() == WriteKind::Workspace) {
      addToWorkspace(value);
    } else if (!write.isPositional()) {
      rt::CollectOp::create(frame, frame.lookUp(write.getCoordinates()), value);
    } else {
      Value at = position(near);
      if (write.getKind() == WriteKind::Accumulate)
        value = combine(frame.load(values, at), value, /*mayFuse=*/true);
      frame.store(value, values, at);
    }
    return Values();
  });
}

} // namespace halley
