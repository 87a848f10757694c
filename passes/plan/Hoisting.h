// Where a copy can be made, which planning prices and ta-hoist-copies does.
#pragma once

#include "mlir/IR/Operation.h"

namespace halley {

/// The outermost loop around `block` that `tensor` is defined outside, if any.
mlir::Operation *outermostLoopWithout(mlir::Value tensor, mlir::Block *block);

} // namespace halley
