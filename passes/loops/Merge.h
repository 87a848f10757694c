// One scf.while for any formula of levels, with the body emitted once.
#pragma once

#include "passes/loops/Traversal.h"

namespace halley {

/// Each iteration finds the least coordinate that could be in the domain: a
/// union takes the least of its sides' and an intersection the greatest.
/// Drivers that lag behind it catch up; if none does, it is in the domain.
class Merge {
public:
  struct State {
    Values positions;
    /// The least coordinate of the range that is left, if the domain has a
    /// range or a point.
    mlir::Value floor;
    Values carried;
  };

  Merge(Frame &frame, mlir::Value domain, llvm::ArrayRef<Driver> drivers,
        Span range, bool stopsAtFirstEnd)
      : frame(frame), domain(domain), drivers(drivers), range(range),
        stopsAtFirstEnd(stopsAtFirstEnd) {}

  /// Stops early once the carried value number `until` is true.
  State run(mlir::ValueRange initial, Traversal::Body body,
            std::optional<uint64_t> until);

private:
  Values flatten(const State &state) const;
  State unflatten(mlir::ValueRange values) const;
  size_t numberOf(it::LevelOp level) const;

  mlir::Value hasMore(mlir::Value formula, const State &state);
  mlir::Value nextCoordinate(size_t which, const State &state);
  mlir::Value candidate(mlir::Value formula, const State &state,
                        llvm::ArrayRef<mlir::Value> next);
  mlir::Value catchUp(size_t which, mlir::Value position, mlir::Value lags,
                      mlir::Value target);
  State visit(State state, llvm::ArrayRef<mlir::Value> next,
              mlir::Value coordinate, Traversal::Body body);
  Values step(const State &state, Traversal::Body body);

  Frame &frame;
  mlir::Value domain;
  llvm::ArrayRef<Driver> drivers;
  Span range;
  bool stopsAtFirstEnd;
};

} // namespace halley
