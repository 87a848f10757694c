#include "passes/loops/Phases.h"

#include "passes/loops/KernelEmitter.h"
#include "passes/support/Statement.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace halley {

using rt::Phase;

/// An absent cursor is on the tape as -1.
static void emitReplay(Frame &frame, it::KernelOp kernel, Span rows,
                       const ReusePlan &plan) {
  auto tape = rt::TapeOp::create(frame, Frame::arrayOf(frame.getI32Type()),
                                 Frame::arrayOf(kernel.getFill().getType()));
  frame.countedLoop(rows.begin, rows.end, {}, [&](Value row, ValueRange) {
    Value first = frame.mul(row, frame.index(plan.rowLength));
    DenseMap<Value, Value> numbers;
    for (auto [place, column] : llvm::enumerate(plan.columns)) {
      numbers[column] = frame.loadIndex(
          tape.getRows(), frame.add(first, static_cast<int64_t>(place)));
      frame.bind(column, numbers[column]);
    }
    auto load = [&](Value tensor, Value position) {
      return frame.load(frame.array(tensor, rt::ArrayKind::Values), position);
    };
    // A sorted tape jumps about in the operands.
    auto prefetch = [&](it::LoadOp op) {
      constexpr int64_t rowsAhead = 96;
      Value later = frame.mul(
          frame.min(frame.add(row, rowsAhead), frame.add(rows.end, -1)),
          frame.index(plan.rowLength));
      int64_t place =
          llvm::find(plan.columns, ReusePlan::columnOf(op.getCursor())) -
          plan.columns.begin();
      memref::PrefetchOp::create(
          frame, frame.array(op.getTensor(), rt::ArrayKind::Values),
          frame.loadIndex(tape.getRows(), frame.add(later, place)),
          /*isWrite=*/false, /*localityHint=*/3, /*isDataCache=*/true);
    };
    for (Operation *step : plan.steps)
      llvm::TypeSwitch<Operation *>(step)
          .Case([&](it::PresentOp op) {
            frame.bind(
                op.getResult(),
                frame.atMost(frame.index(0),
                             numbers[ReusePlan::columnOf(op.getCursor())]));
          })
          .Case([&](it::LoadOp op) {
            if (plan.refill == rt::Refill::Sorted)
              prefetch(op);
            frame.bind(
                op.getResult(),
                load(op.getTensor(),
                     frame.max(numbers[ReusePlan::columnOf(op.getCursor())],
                               frame.index(0))));
          })
          .Case([&](it::GatherOp op) {
            frame.bind(op.getResult(),
                       load(op.getTensor(), frame.lookUp(op.getPosition())));
          })
          .Default([&](Operation *op) { frame.cloneOp(*op); });
    frame.store(frame.lookUp(kernel.getWrite().getValue()), tape.getValues(),
                row);
    return Values();
  });
}

/// Emits the loops twice: as they are, and with one value in place of `load`.
static void emitIfUniform(Frame &frame, it::KernelOp kernel, Span part,
                          it::LoadOp load) {
  OpBuilder caller(kernel);
  Value isUniform = frame.lookUp(rt::IsUniformOp::create(
      caller, kernel.getLoc(), caller.getI1Type(), load.getTensor()));
  auto emit = [&](Value value) {
    KernelEmitter emitter(frame, kernel, part);
    emitter.uniformValue = value;
    emitter.emit();
    return Values();
  };
  Value values = frame.array(load.getTensor(), rt::ArrayKind::Values);
  frame.branch(
      frame.negate(isUniform), [&] { return emit({}); },
      [&] { return emit(frame.load(values, frame.index(0))); });
}

void emitPhases(Frame &frame, it::KernelOp kernel, Span part,
                const ReusePlan &plan) {
  for (it::LoadOp load : opsIn<it::LoadOp>(kernel))
    if (load.getUniform())
      return emitIfUniform(frame, kernel, part, load);

  SmallVector<Phase> phases = {Phase::Usual};
  if (plan.refill == rt::Refill::Workspace)
    phases.push_back(Phase::Refill);
  if (plan.rowLength > 0)
    phases.push_back(Phase::Replay);
  if (plan.rowLength > 0 && plan.repeats)
    phases.push_back(Phase::Record);

  auto emit = [&](Phase phase) {
    if (phase == Phase::Replay)
      emitReplay(frame, kernel, part, plan);
    else
      KernelEmitter(frame, kernel, part, phase, &plan).emit();
    return Values();
  };
  std::function<Values(ArrayRef<Phase>)> choose = [&](ArrayRef<Phase> left) {
    Value isDue =
        left.size() == 1
            ? frame.truth(true)
            : rt::InPhaseOp::create(frame, frame.getI1Type(), left.front());
    return frame.branch(
        isDue, [&] { return emit(left.front()); },
        [&] { return choose(left.drop_front()); });
  };
  choose(phases);
}

} // namespace halley
