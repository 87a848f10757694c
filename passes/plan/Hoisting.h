// Where a copy can be made, which planning prices and ta-hoist-copies does.
#pragma once

#include "mlir/IR/Operation.h"

namespace halley {

/// Ends the label of a copy that planning made. No name in a program has it.
inline constexpr llvm::StringLiteral copyMark = "'";

/// The outermost loop around `block` that `tensor` is defined outside, if any.
mlir::Operation *outermostLoopWithout(mlir::Value tensor, mlir::Block *block);

} // namespace halley
