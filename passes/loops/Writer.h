// The code for each kind of it.write.
#pragma once

#include "passes/loops/Traversal.h"

namespace halley {

class Writer {
public:
  /// `threads` is null on the host.
  Writer(Frame &frame, it::WriteOp write, rt::Phase phase, Threads *threads);

  /// Runs the loop that holds the write, with what the write needs around it.
  Values runLoop(Traversal &traversal, mlir::ValueRange initial,
                 Traversal::Body body);

  void emit(const Cursor *near);
  void record(mlir::ValueRange row);

private:
  void append(mlir::Value value, mlir::Value present);
  void addToWorkspace(mlir::Value value);
  mlir::Value isPresent();
  mlir::Type workspaceType();
  mlir::Value position(const Cursor *near);
  mlir::Value combine(mlir::Value old, mlir::Value value, bool mayFuse);

  Frame &frame;
  it::WriteOp write;
  it::KernelOp kernel;
  rt::Phase phase;
  Threads *threads;
  mlir::Value values;
  /// While appending: the room, and how much of it is used.
  rt::ReserveOp room;
  mlir::Value count;
  /// While the workspace is dense.
  rt::WorkspaceOp workspace;
};

} // namespace halley
