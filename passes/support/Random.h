// random(), as a function of a key and a point.
#pragma once

#include "mlir/IR/Builders.h"

namespace halley {

/// A double in [0, 1).
mlir::Value emitRandom(mlir::OpBuilder &builder, mlir::Location loc,
                       mlir::Value key,
                       llvm::ArrayRef<mlir::Value> coordinates);

/// The key that draws for a first coordinate of 0 what `key` does for `first`.
mlir::Value emitKeyFrom(mlir::OpBuilder &builder, mlir::Location loc,
                        mlir::Value key, mlir::Value first);

} // namespace halley
