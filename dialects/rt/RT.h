// The rt dialect: the runtime's services, as the loops use them.
#pragma once

#include "dialects/ta/TA.h"

#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

#include "dialects/rt/RTDialect.h.inc"
#include "dialects/rt/RTEnums.h.inc"
#define GET_OP_CLASSES
#include "dialects/rt/RTOps.h.inc"

namespace halley::rt {

/// What an array is to the kernel that takes it.
struct ArrayRole {
  ArrayKind kind;
  /// The same for the pos and the crd of one level.
  mlir::Attribute level;
};

/// Empty unless `array` is an argument of an rt.kernel.
std::optional<ArrayRole> roleOf(mlir::Value array);
/// The name of the attribute that marks such an argument as a pos or a crd.
std::string markOf(ArrayKind kind);

inline RTDialect::FibreAttrHelper fibreMark(mlir::MLIRContext *context) {
  return context->getLoadedDialect<RTDialect>()->getFibreAttrHelper();
}

inline RTDialect::IndependentAttrHelper
independentMark(mlir::MLIRContext *context) {
  return context->getLoadedDialect<RTDialect>()->getIndependentAttrHelper();
}

inline RTDialect::LongSumAttrHelper longSumMark(mlir::MLIRContext *context) {
  return context->getLoadedDialect<RTDialect>()->getLongSumAttrHelper();
}

} // namespace halley::rt
