// From an index tree to loops.
#pragma once

#include "passes/loops/Writer.h"
#include "passes/support/ReusePlan.h"

namespace halley {

/// This is a walk rather than a set of patterns because a body is emitted anew
/// for each form of its loop, with what that form knows folded in.
class KernelEmitter {
public:
  KernelEmitter(Frame &frame, it::KernelOp kernel, Span part,
                rt::Phase phase = rt::Phase::Usual,
                const ReusePlan *plan = nullptr);

  /// Gives the result of a scalar kernel, and otherwise null.
  mlir::Value emit();

  /// If set, it stands for what the `uniform` load gives.
  mlir::Value uniformValue;

private:
  void emitBlock(mlir::Block &block);
  Cursor locate(it::LocateOp op);
  void emitOp(mlir::Operation &op);
  void emitLoop(it::ForOp loop);
  Values rowOfTape();
  Traversal traversalOf(it::ForOp loop, std::optional<Span> span);
  Values appendInStrips(it::ForOp loop, mlir::Value maxIterations,
                        mlir::ValueRange initial, Traversal::Body body);
  void emitBody(it::ForOp loop, mlir::Value coordinate,
                llvm::ArrayRef<Cursor> drivers);
  Level levelBeneath(mlir::Value cursor) { return {frame, cursors[cursor]}; }
  std::optional<Span> partOf(it::SpanOp span) const {
    return span.getPart() ? std::optional(part) : std::nullopt;
  }
  std::optional<Span> partOf(it::ForOp loop) const {
    return loop.getPart() || loop.getAxis() == it::Axis::Parts
               ? std::optional(part)
               : std::nullopt;
  }

  Frame &frame;
  it::KernelOp kernel;
  Span part;
  rt::Phase phase;
  const ReusePlan *plan;
  /// Null on the host.
  std::unique_ptr<Threads> threads;
  std::optional<Writer> writer;
  llvm::DenseMap<mlir::Value, Cursor> cursors;
  Tables tables;
};

} // namespace halley
