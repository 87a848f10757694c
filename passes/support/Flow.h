// How values pass through loops and branches.
#pragma once

#include "mlir/IR/Operation.h"

namespace halley {

/// Whether `op` is a loop, a branch, or the terminator of one.
bool isControl(mlir::Operation *op);

/// The values that such an op passes `operand` on to.
llvm::SmallVector<mlir::Value, 2> successorsOf(mlir::OpOperand &operand);

/// The outermost loop around `block` that `tensor` is defined outside, if any.
mlir::Operation *outermostLoopWithout(mlir::Value tensor, mlir::Block *block);

} // namespace halley
