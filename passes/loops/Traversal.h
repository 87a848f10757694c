// The loops that visit a domain's coordinates.
#pragma once

#include "passes/loops/Tables.h"
#include "passes/loops/Threads.h"

namespace halley {

/// One it.level of a domain.
struct Driver {
  it::LevelOp op;
  Level level;
  std::optional<Table> table;
  Span positions;
};

class Traversal {
public:
  /// Takes a coordinate, a cursor for each driver and what is carried from one
  /// iteration to the next. It may be emitted a few times, but never once per
  /// subset of the drivers.
  using Body = llvm::function_ref<Values(mlir::Value, llvm::ArrayRef<Cursor>,
                                         mlir::ValueRange)>;

  /// Visits only the coordinates in `part`, if that is given. `threads` is null
  /// on the host.
  Traversal(Frame &frame, it::ForOp loop, llvm::SmallVector<Driver> drivers,
            std::optional<Span> part, Threads *threads);

  /// At least the number of iterations.
  mlir::Value maxIterations() { return maxIterationsOf(domain); }
  /// Whether `maxIterations` is exact.
  bool isCounted();

  Values run(mlir::ValueRange initial, Body body);

private:
  mlir::Value maxIterationsOf(mlir::Value formula);
  bool hasTwoUniqueLevels();
  bool isInnermost() { return loop.getOps<it::ForOp>().empty(); }
  void mark(mlir::scf::ForOp counted);
  Values count(Span span, mlir::ValueRange initial, Frame::LoopBody body);
  Values countAlong(size_t which, mlir::Value begin, mlir::ValueRange initial,
                    Body body);
  Values unite(mlir::ValueRange initial, Body body);
  Values probe(size_t tabulated, mlir::ValueRange initial, Body body);

  Frame &frame;
  it::ForOp loop;
  Threads *threads;
  /// Without the conditions on top, which have emptied the spans instead.
  mlir::Value domain;
  Span range;
  llvm::SmallVector<Driver> drivers;
};

} // namespace halley
