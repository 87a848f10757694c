#include "passes/loops/KernelEmitter.h"

#include "dialects/it/Domain.h"
#include "passes/loops/Reduction.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;

namespace halley {

Operation *partitionedOp(it::KernelOp kernel) {
  if (!kernel.getPartitioned())
    return nullptr;
  it::ForOp outer = kernel.getOuterLoop();
  Operation *top = outer;
  if (auto level = outer.getDomain().getDefiningOp<it::LevelOp>())
    for (Value cursor = level.getParent(); cursor.getDefiningOp<it::SpanOp>();
         cursor = it::parentOf(cursor))
      top = cursor.getDefiningOp();
  return top;
}

KernelEmitter::KernelEmitter(Frame &frame, it::KernelOp kernel, Span part,
                             Value result)
    : frame(frame), kernel(kernel), part(part),
      partitioned(partitionedOp(kernel)), tables(frame) {
  if (it::WriteOp write = kernel.getWrite())
    writer.emplace(frame, write, result);
}

Values KernelEmitter::emit() {
  emitBlock(*kernel.getBody());
  return frame.lookUp(kernel.getBody()->getTerminator()->getOperands());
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

void KernelEmitter::emitOp(Operation &op) {
  auto define = [&](Cursor cursor) { cursors[op.getResult(0)] = cursor; };
  llvm::TypeSwitch<Operation *>(&op)
      .Case([&](it::RootOp root) {
        define({root.getTensor(), 0, frame.index(0), {}, frame.truth(true)});
      })
      .Case([&](it::LocateOp locate) {
        Value coordinate = frame.lookUp(locate.getCoordinate());
        Cursor parent = cursors[locate.getParent()];
        // The first level's size would only be multiplied by zero.
        define(Level(frame, parent)
                   .locate(coordinate, parent.depth == 0
                                           ? frame.index(0)
                                           : frame.lookUp(locate.getSize())));
      })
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
        Value values = frame.array(load.getTensor(), rt::ArrayKind::Values);
        frame.bind(load.getResult(),
                   frame.load(values, cursors[load.getCursor()].position));
      })
      .Case([&](it::LevelOp level) {
        if (level.getTabulated())
          tables.open(level, levelBeneath(level.getParent()));
      })
      .Case<it::RangeOp, it::UnionOp, it::IntersectOp, it::WhenOp>([](auto) {})
      .Case([&](it::ForOp loop) { emitLoop(loop); })
      .Case([&](it::WriteOp write) {
        writer->emit(write.getNear() ? &cursors[write.getNear()] : nullptr);
      })
      .Case([&](it::DrainOp drain) {
        rt::DrainOp::create(frame, frame.lookUp(drain.getCoordinates()));
      })
      .Default([&](Operation *) { frame.cloneOp(op); });
}

/// Adds the cursors that are sure to be present where `condition` holds.
static void addPresentCursors(Value condition, Values &present) {
  if (auto test = condition.getDefiningOp<it::PresentOp>())
    present.push_back(test.getCursor());
  if (auto both = condition.getDefiningOp<arith::AndIOp>())
    for (Value part : both->getOperands())
      addPresentCursors(part, present);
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

Iteration KernelEmitter::iterationOf(it::ForOp loop, std::optional<Span> span) {
  SmallVector<Driver> drivers;
  for (it::LevelOp level : it::levelsOf(loop.getDomain()))
    drivers.push_back(
        {level, levelBeneath(level.getParent()), tables.of(level)});
  return {frame, loop, std::move(drivers), span};
}

/// Room is reserved for every pass of an appending loop, but memory is counted
/// only as entries are kept. A range has no operand in memory to bound it, so a
/// long one is cut up, and cannot outgrow memory unnoticed.
static constexpr int64_t stripLength = 1 << 20;

static bool needsStrips(it::ForOp loop, it::WriteOp write) {
  std::optional<int64_t> size = getConstantIntValue(loop.getSize());
  return write.getKind() == it::WriteKind::Append &&
         it::hasRange(loop.getDomain()) && (!size || *size > stripLength);
}

void KernelEmitter::appendInStrips(it::ForOp loop, Value maxPasses,
                                   Iteration::Body body) {
  Span whole =
      partOf(loop).value_or(Span{frame.index(0), frame.lookUp(loop.getSize())});
  Value length = frame.sub(whole.end, whole.begin);
  // A condition may have switched the range off; then one strip is enough.
  Value step = frame.select(frame.less(frame.index(stripLength), maxPasses),
                            frame.index(stripLength), length);
  frame.whileLoop(
      whole.begin,
      [&](ValueRange begin) { return frame.less(begin.front(), whole.end); },
      [&](ValueRange begin) {
        Value rest = frame.sub(whole.end, begin.front());
        Span strip{begin.front(),
                   frame.add(begin.front(), frame.min(step, rest))};
        Iteration iteration = iterationOf(loop, strip);
        writer->runLoop(iteration, body);
        return Values{strip.end};
      });
}

void KernelEmitter::emitLoop(it::ForOp loop) {
  Iteration iteration = iterationOf(loop, partOf(loop));

  if (std::optional<ta::Operator> op = loop.getReduction()) {
    Reduction reduction(frame, loop, *op, iteration);
    auto goesOn = [&](ValueRange carried) { return reduction.goesOn(carried); };
    Values carried = iteration.run(
        reduction.initial(),
        [&](Value coordinate, ArrayRef<Cursor> at, ValueRange before) {
          emitBody(loop, coordinate, at);
          return reduction.fold(coordinate, before);
        },
        reduction.stopsAtFirst() ? goesOn : Iteration::Condition());
    return frame.bind(loop.getResults(), reduction.results(carried));
  }
  auto body = [&](Value coordinate, ArrayRef<Cursor> at, ValueRange) {
    emitBody(loop, coordinate, at);
    return Values();
  };
  auto writes = loop.getBody()->getOps<it::WriteOp>();
  if (writes.empty())
    iteration.run({}, body);
  else if (needsStrips(loop, *writes.begin()))
    appendInStrips(loop, iteration.maxPasses(), body);
  else
    writer->runLoop(iteration, body);
}

} // namespace halley
