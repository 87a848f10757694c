// Where a copy can be made, which planning prices and ta-hoist-copies does.
#pragma once

#include "passes/support/Statement.h"

namespace halley {

/// The outermost loop around `block` that `tensor` is defined outside, if any.
mlir::Operation *outermostLoopWithout(mlir::Value tensor, mlir::Block *block);

/// Whether a conversion can be made even if its loop would never reach it. One
/// with a dense level that its source lacks may be guarded because it would not
/// fit in memory.
bool isSafeToSpeculate(const Statement &conversion);

} // namespace halley
