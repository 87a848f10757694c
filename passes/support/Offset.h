// Whole numbers that lie a known distance apart, as `k` and `k - 1` do.
#pragma once

#include "mlir/IR/Value.h"

namespace halley {

/// `a - b`, if that is a constant. Either may have been widened on the way, so
/// this holds unless one wrapped, which a size or a coordinate has not.
std::optional<int64_t> distanceBetween(mlir::Value a, mlir::Value b);

} // namespace halley
