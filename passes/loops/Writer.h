// The code for each kind of it.write.
#pragma once

#include "passes/loops/Iteration.h"

namespace halley {

class Writer {
public:
  /// `result` is the tensor that a positional write stores to; without it, the
  /// values go to the part's accumulators.
  Writer(Frame &frame, it::WriteOp write, mlir::Value result);

  /// Runs the loop that holds the write, with what the write needs around it.
  /// The body carries nothing of its own.
  void runLoop(Iteration &iteration, Iteration::Body body);

  void emit(const Cursor *near);

private:
  void append(mlir::Value value, mlir::Value present);
  void scatter(mlir::Value value);
  mlir::Type workspaceType();
  mlir::Value position(const Cursor *near);
  mlir::Value combine(mlir::Value old, mlir::Value value, bool mayFuse);

  Frame &frame;
  it::WriteOp write;
  it::KernelOp kernel;
  mlir::Value values;
  /// While appending: the room, and how much of it is used.
  rt::ReserveOp room;
  mlir::Value count;
  /// While scattering into a dense workspace.
  rt::WorkspaceOp workspace;
};

} // namespace halley
