// Replaces a loop by a sequence of loops, each narrower, that share out its
// iterations.
#pragma once

#include "passes/vector/Widen.h"

namespace halley {

class Tiler {
public:
  Tiler(mlir::scf::ForOp loop, const Lanes &lanes)
      : builder(loop), loop(loop), lanes(lanes), next(loop.getLowerBound()),
        carried(loop.getInitArgs()) {}

  /// Runs single iterations until the counter is a multiple of `width`.
  void alignTo(int64_t width);
  /// Runs as many whole tiles of this width as fit.
  void runTiles(int64_t width);
  /// Runs all that is left, which is this many iterations, as one vector.
  void finishExactly(int64_t count);
  /// Runs all that is left under a mask, at the first width that holds it.
  void finishMasked(llvm::ArrayRef<int64_t> widths);
  /// Runs all that is left in tiles, unless it is less than one. The last tile
  /// overlaps the one before, so no branch depends on the remainder.
  void finishInTiles(int64_t width);
  void finishOneByOne();

private:
  /// Gives the vectors that whole tiles of the `available` iterations leave.
  Values emitTiles(Widener &widener, int64_t width, mlir::Value available);
  Values emitOnce(int64_t width, mlir::Value count);
  Values emitMasked(llvm::ArrayRef<int64_t> widths, mlir::Value count);
  mlir::Value remaining() { return builder.sub(loop.getUpperBound(), next); }

  IndexBuilder builder;
  mlir::scf::ForOp loop;
  const Lanes &lanes;
  /// The first iteration that has yet to run, and what is carried into it.
  mlir::Value next;
  Values carried;
};

} // namespace halley
