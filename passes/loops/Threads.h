// The loops of a kernel on a GPU.
#pragma once

#include "passes/loops/Levels.h"

namespace halley {

class Threads {
public:
  Threads(Frame &frame, it::KernelOp kernel) : frame(frame), kernel(kernel) {}

  /// Runs this thread's share of a countable loop that is on an axis. For
  /// lanes, each gets the results of all.
  Values count(it::ForOp loop, Span span, mlir::ValueRange initial,
               Frame::LoopBody body,
               llvm::function_ref<void(mlir::scf::ForOp)> mark);

  /// An i1: of the lanes that are at `write` with the same entry, whether this
  /// one is to make it.
  mlir::Value isWriter(it::WriteOp write);

private:
  mlir::scf::ForOp countTasks(Span span, mlir::ValueRange initial,
                              Frame::LoopBody body);
  mlir::scf::ForOp countInStep(rt::LanesOp lanes, Span span,
                               mlir::ValueRange initial, Frame::LoopBody body);
  Values foldLanes(it::ForOp loop, rt::LanesOp lanes, mlir::ValueRange own);

  Frame &frame;
  it::KernelOp kernel;
  /// In a loop that lanes run in step, whether this one has an iteration of its
  /// own.
  mlir::Value isBusy;
};

} // namespace halley
