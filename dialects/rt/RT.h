// The rt dialect: the runtime's services, as the loops use them.
#pragma once

#include "dialects/ta/TA.h"

#include "mlir/IR/SymbolTable.h"

#include "dialects/rt/RTDialect.h.inc"
#include "dialects/rt/RTEnums.h.inc"
#define GET_OP_CLASSES
#include "dialects/rt/RTOps.h.inc"

namespace halley::rt {

inline RTDialect::KernelAttrHelper kernelMark(mlir::MLIRContext *context) {
  return context->getLoadedDialect<RTDialect>()->getKernelAttrHelper();
}

inline RTDialect::IndependentAttrHelper
independentMark(mlir::MLIRContext *context) {
  return context->getLoadedDialect<RTDialect>()->getIndependentAttrHelper();
}

inline RTDialect::LongSumAttrHelper longSumMark(mlir::MLIRContext *context) {
  return context->getLoadedDialect<RTDialect>()->getLongSumAttrHelper();
}

} // namespace halley::rt
