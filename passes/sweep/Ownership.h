// Taking a sweep's tests for sharing out of its loop.
#pragma once

#include "mlir/IR/Operation.h"

namespace halley {

/// Makes each tensor that `loop` only ever stores to writable once, before the
/// loop. Its arrays then stay where they are, as C's would.
void hoistWritable(mlir::Operation *loop);

} // namespace halley
