// From an index tree to loops.
#pragma once

#include "passes/loops/Writer.h"

namespace halley {

/// What a kernel's parts divide: its outer loop, or the span that it runs over.
mlir::Operation *partitionedOp(it::KernelOp kernel);

/// This is a walk rather than a set of patterns because a body is emitted anew
/// for each form of its loop, with what that form knows folded in.
class KernelEmitter {
public:
  /// `result` is as for Writer.
  KernelEmitter(Frame &frame, it::KernelOp kernel, Span part,
                mlir::Value result);

  /// Gives the result of a scalar kernel.
  Values emit();

private:
  void emitBlock(mlir::Block &block);
  void emitOp(mlir::Operation &op);
  void emitLoop(it::ForOp loop);
  Iteration iterationOf(it::ForOp loop, std::optional<Span> span);
  void appendInStrips(it::ForOp loop, mlir::Value maxPasses,
                      Iteration::Body body);
  void emitBody(it::ForOp loop, mlir::Value coordinate,
                llvm::ArrayRef<Cursor> drivers);
  Level levelBeneath(mlir::Value cursor) { return {frame, cursors[cursor]}; }
  std::optional<Span> partOf(mlir::Operation *op) const {
    return op == partitioned ? std::optional(part) : std::nullopt;
  }

  Frame &frame;
  it::KernelOp kernel;
  Span part;
  mlir::Operation *partitioned;
  std::optional<Writer> writer;
  llvm::DenseMap<mlir::Value, Cursor> cursors;
  Tables tables;
};

} // namespace halley
