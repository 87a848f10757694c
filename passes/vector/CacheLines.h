// The unit in which memory reaches the caches.
#pragma once

#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"

namespace halley {

inline constexpr int64_t lineBytes = 64;

inline int64_t bytesOf(mlir::Type number) {
  return number.isIndex()
             ? 8
             : int64_t(mlir::DataLayout().getTypeSize(number).getFixedValue());
}

inline int64_t elementsPerLine(mlir::Type type) {
  return lineBytes / bytesOf(mlir::getElementTypeOrSelf(type));
}

} // namespace halley
