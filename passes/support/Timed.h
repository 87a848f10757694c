// Which ops run between two readings of the clock.
#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace halley {

/// The ops of a function from its first ta.time to its last. A loop or a branch
/// that reads the clock counts whole.
class TimedOps {
public:
  explicit TimedOps(mlir::func::FuncOp function);

  bool contains(mlir::Operation *op) const;

private:
  mlir::Operation *first = nullptr, *last = nullptr;
};

} // namespace halley
