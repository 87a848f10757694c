// The unit in which memory reaches the caches.
#pragma once

#include "mlir/IR/TypeUtilities.h"

namespace halley {

inline constexpr int64_t lineBytes = 64;

inline int64_t elementsPerLine(mlir::Type type) {
  return 8 * lineBytes /
         mlir::getElementTypeOrSelf(type).getIntOrFloatBitWidth();
}

} // namespace halley
