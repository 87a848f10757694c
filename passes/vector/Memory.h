// What the passes that arrange memory traffic have in common.
#pragma once

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/TypeUtilities.h"

namespace halley {

inline constexpr int64_t lineBytes = 64;

inline int64_t elementsPerLine(mlir::Type type) {
  return 8 * lineBytes /
         mlir::getElementTypeOrSelf(type).getIntOrFloatBitWidth();
}

/// Whether `loop` runs over one fibre's positions, for each pass of another.
inline bool walksOneFibre(mlir::scf::ForOp loop) {
  auto isLoaded = [](mlir::Value bound) {
    return bound.getDefiningOp<mlir::arith::IndexCastOp>() != nullptr;
  };
  return (isLoaded(loop.getLowerBound()) || isLoaded(loop.getUpperBound())) &&
         loop->getParentOfType<mlir::LoopLikeOpInterface>();
}

} // namespace halley
