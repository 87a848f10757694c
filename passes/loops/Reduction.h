// What a reducing loop carries from pass to pass.
#pragma once

#include "passes/loops/Iteration.h"

namespace halley {

/// Carries the total, then whether anything was found if that is needed, and
/// then an ARG reduction's best value.
class Reduction {
public:
  Reduction(Frame &frame, it::ForOp loop, ta::Operator op,
            Iteration &iteration);

  Values initial();
  /// Folds in what the loop's body, just emitted, yields.
  Values fold(mlir::Value coordinate, mlir::ValueRange carried);
  bool stopsAtFirst() const { return op == ta::Operator::Any; }
  mlir::Value goesOn(mlir::ValueRange carried) {
    return frame.negate(carried[1]);
  }
  /// The loop's two results.
  Values results(mlir::ValueRange carried);

private:
  mlir::Value isBetter(mlir::Value value, mlir::Value best);

  Frame &frame;
  it::ForOp loop;
  ta::Operator op;
  /// The type in which the total is carried.
  mlir::Type total;
  /// Null if it must be carried.
  mlir::Value found;
};

} // namespace halley
