// The loops that visit a domain's coordinates.
#pragma once

#include "passes/loops/Tables.h"

namespace halley {

/// One it.level of a domain.
struct Driver {
  it::LevelOp op;
  Level level;
  std::optional<Table> table;
  Span positions;
};

class Iteration {
public:
  /// Takes a coordinate, a cursor for each driver and what is carried from pass
  /// to pass. It may be emitted a few times, but never once per subset of the
  /// drivers.
  using Body = llvm::function_ref<Values(mlir::Value, llvm::ArrayRef<Cursor>,
                                         mlir::ValueRange)>;
  using Condition = llvm::function_ref<mlir::Value(mlir::ValueRange)>;

  /// Visits only the coordinates in `part`, if that is given.
  Iteration(Frame &frame, it::ForOp loop, llvm::SmallVector<Driver> drivers,
            std::optional<Span> part);

  /// At least the number of passes.
  mlir::Value maxPasses() { return maxPassesOf(domain); }
  /// Whether `maxPasses` is exact.
  bool isCounted();

  /// Stops early unless `condition` holds for what is carried.
  Values run(mlir::ValueRange initial, Body body, Condition condition = {});

private:
  mlir::Value maxPassesOf(mlir::Value formula);
  bool hasTwoUniqueLevels();
  bool isInnermost() { return loop.getOps<it::ForOp>().empty(); }
  Values count(Span span, mlir::ValueRange initial, Frame::LoopBody body);
  Values countAlong(size_t which, mlir::Value begin, mlir::ValueRange initial,
                    Body body);
  Values unite(mlir::ValueRange initial, Body body);
  Values probe(size_t tabulated, mlir::ValueRange initial, Body body);

  Frame &frame;
  it::ForOp loop;
  /// Without the conditions on top, which have emptied the spans instead.
  mlir::Value domain;
  Span range;
  llvm::SmallVector<Driver> drivers;
  Condition goesOn;
};

} // namespace halley
