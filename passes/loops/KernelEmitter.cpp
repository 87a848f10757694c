#include "passes/loops/KernelEmitter.h"

#include "dialects/it/Domain.h"
#include "passes/loops/Carried.h"
#include "passes/support/Target.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;

namespace halley {

KernelEmitter::KernelEmitter(Frame &frame, it::KernelOp kernel, Span part,
                             rt::Phase phase, const ReusePlan *plan)
    : frame(frame), kernel(kernel), part(part), phase(phase), plan(plan),
      tables(frame) {
  if (isOnGpu(kernel))
    threads = std::make_unique<Threads>(frame, kernel);
  if (it::WriteOp write = kernel.getWrite())
    writer.emplace(frame, write, phase, threads.get());
}

Value KernelEmitter::emit() {
  emitBlock(*kernel.getBody());
  return writer ? Value()
                : frame.lookUp(kernel.getBody()->back().getOperand(0));
}

void KernelEmitter::emitBlock(Block &block) {
  for (Operation &op : block.without_terminator())
    emitOp(op);
  if (isa<it::KernelOp>(block.getParentOp()))
    return;
  for (it::LevelOp level : block.getOps<it::LevelOp>())
    if (level.getTabulated())
      tables.close(level, levelBeneath(level.getParent()));
}

Cursor KernelEmitter::locate(it::LocateOp op) {
  Value coordinate = frame.lookUp(op.getCoordinate());
  Cursor parent = cursors[op.getParent()];
  if (Value table = op.getTable())
    return tables.locate(table.getDefiningOp<it::LevelOp>(),
                         Level(frame, parent), coordinate);
  // The first level's size would only be multiplied by zero.
  return Level(frame, parent)
      .locate(coordinate,
              parent.depth == 0 ? frame.index(0) : frame.lookUp(op.getSize()));
}

void KernelEmitter::emitOp(Operation &op) {
  auto define = [&](Cursor cursor) { cursors[op.getResult(0)] = cursor; };
  llvm::TypeSwitch<Operation *>(&op)
      .Case([&](it::RootOp root) {
        define({root.getTensor(), 0, frame.index(0), {}, frame.truth(true)});
      })
      .Case([&](it::LocateOp search) { define(locate(search)); })
      .Case([&](it::SpanOp span) {
        define(levelBeneath(span.getParent())
                   .span(frame.lookUp(span.getSize()), partOf(span)));
      })
      .Case([&](it::CoordinateOp coordinate) {
        Cursor cursor = cursors[coordinate.getCursor()];
        Value crd = frame.array(cursor.tensor, rt::ArrayKind::Crd,
                                coordinate.getLevel());
        frame.bind(coordinate.getResult(),
                   frame.loadIndex(crd, cursor.position));
      })
      .Case([&](it::PresentOp present) {
        frame.bind(present.getResult(), cursors[present.getCursor()].present);
      })
      .Case([&](it::LoadOp load) {
        if (uniformValue && load.getUniform())
          return frame.bind(load.getResult(), uniformValue);
        Value values = frame.array(load.getTensor(), rt::ArrayKind::Values);
        frame.bind(load.getResult(),
                   frame.load(values, cursors[load.getCursor()].position));
      })
      .Case([&](it::GatherOp gather) {
        Value values = frame.array(gather.getTensor(), rt::ArrayKind::Values);
        frame.bind(gather.getResult(),
                   frame.load(values, frame.lookUp(gather.getPosition())));
      })
      .Case([&](it::LevelOp level) {
        if (level.getTabulated())
          tables.open(level, levelBeneath(level.getParent()));
      })
      .Case<it::PartOp, it::RangeOp, it::PointOp, it::UnionOp, it::IntersectOp,
            it::WhenOp>([](auto) {})
      .Case([&](it::ForOp loop) { emitLoop(loop); })
      .Case([&](it::WriteOp write) {
        if (phase == rt::Phase::Record)
          return writer->record(rowOfTape());
        writer->emit(write.getNear() ? &cursors[write.getNear()] : nullptr);
      })
      .Case([&](it::DrainOp drain) {
        if (phase != rt::Phase::Record && !threads)
          rt::DrainOp::create(frame, frame.lookUp(drain.getCoordinates()),
                              phase == rt::Phase::Refill);
      })
      .Default([&](Operation *) { frame.cloneOp(op); });
}

Values KernelEmitter::rowOfTape() {
  Values row = llvm::map_to_vector(plan->columns, [&](Value column) {
    if (!isa<it::CursorType>(column.getType()))
      return frame.lookUp(column);
    const Cursor &cursor = cursors[column];
    return frame.select(cursor.present, cursor.position, frame.index(-1));
  });
  row.resize(plan->rowLength, frame.index(0));
  return row;
}

/// Adds the cursors that are sure to be present where `condition` holds.
static void addPresentCursors(Value condition, Values &present) {
  if (auto test = condition.getDefiningOp<it::PresentOp>())
    present.push_back(test.getCursor());
  if (auto both = condition.getDefiningOp<arith::AndIOp>())
    for (Value operand : both->getOperands())
      addPresentCursors(operand, present);
}

void KernelEmitter::emitBody(it::ForOp loop, Value coordinate,
                             ArrayRef<Cursor> drivers) {
  frame.bind(loop.getCoordinate(), coordinate);
  for (auto [argument, cursor] : llvm::zip(loop.getCursors(), drivers))
    cursors[argument] = cursor;

  Values conditions, present;
  it::withoutConditions(loop.getDomain(), conditions);
  for (Value condition : conditions)
    addPresentCursors(condition, present);
  Values outside = llvm::map_to_vector(present, [&](Value cursor) {
    return std::exchange(cursors[cursor].present, frame.truth(true));
  });
  emitBlock(*loop.getBody());
  for (auto [cursor, before] : llvm::reverse(llvm::zip(present, outside)))
    cursors[cursor].present = before;
}

Traversal KernelEmitter::traversalOf(it::ForOp loop, std::optional<Span> span) {
  SmallVector<Driver> drivers;
  for (it::LevelOp level : it::levelsOf(loop.getDomain()))
    drivers.push_back(
        {level, levelBeneath(level.getParent()), tables.of(level)});
  return {frame, loop, std::move(drivers), span, threads.get()};
}

/// Room is reserved for every iteration of an appending loop, but memory is
/// counted only as entries are kept. A range has no operand in memory to bound
/// it, so a long one is cut up, and cannot outgrow memory unnoticed.
static constexpr int64_t stripLength = 1 << 20;

static bool needsStrips(it::ForOp loop, it::WriteOp write) {
  std::optional<int64_t> size = getConstantIntValue(loop.getSize());
  return write.getKind() == it::WriteKind::Append &&
         it::contains<it::RangeOp>(loop.getDomain()) &&
         (!size || *size > stripLength);
}

Values KernelEmitter::appendInStrips(it::ForOp loop, Value maxIterations,
                                     ValueRange initial, Traversal::Body body) {
  Span whole =
      partOf(loop).value_or(Span{frame.index(0), frame.lookUp(loop.getSize())});
  Value length = frame.sub(whole.end, whole.begin);
  // A condition may have switched the range off; then one strip is enough.
  Value step = frame.select(frame.less(frame.index(stripLength), maxIterations),
                            frame.index(stripLength), length);
  Values state = initial;
  state.push_back(whole.begin);
  state = frame.whileLoop(
      state, [&](ValueRange now) { return frame.less(now.back(), whole.end); },
      [&](ValueRange now) {
        Value rest = frame.sub(whole.end, now.back());
        Span strip{now.back(), frame.add(now.back(), frame.min(step, rest))};
        Traversal traversal = traversalOf(loop, strip);
        Values next = writer->runLoop(traversal, now.drop_back(), body);
        next.push_back(strip.end);
        return next;
      });
  state.pop_back();
  return state;
}

void KernelEmitter::emitLoop(it::ForOp loop) {
  Traversal traversal = traversalOf(loop, partOf(loop));
  Values initial = initialValues(frame, loop, traversal);
  auto body = [&](Value coordinate, ArrayRef<Cursor> at, ValueRange carried) {
    frame.bind(loop.getCarried(), carried);
    emitBody(loop, coordinate, at);
    return nextValues(frame, loop, carried);
  };
  auto writes = loop.getOps<it::WriteOp>();
  Values last =
      writes.empty() || threads ? traversal.run(initial, body)
      : needsStrips(loop, *writes.begin())
          ? appendInStrips(loop, traversal.maxIterations(), initial, body)
          : writer->runLoop(traversal, initial, body);
  frame.bind(loop.getResults(), resultsOf(frame, loop, traversal, last));
}

} // namespace halley
