// Where a sparse loop will read some entries from now.
#pragma once

#include "passes/support/IndexBuilder.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace halley {

/// The coordinate that a loop loads at its own counter.
struct WalkedCoordinate {
  mlir::scf::ForOp loop;
  mlir::memref::LoadOp load;
};

/// The innermost one that `position` is computed from, if any.
std::optional<WalkedCoordinate> findWalkedCoordinate(mlir::Value position);

/// What `position` will be `distance` entries later, or at the array's last.
mlir::Value emitAhead(IndexBuilder &builder, mlir::Value position,
                      WalkedCoordinate walked, int64_t distance);

} // namespace halley
