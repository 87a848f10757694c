// The ta dialect: what a program computes.
#pragma once

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace halley::ta {
/// The number type of a tensor, an entry or a number.
mlir::Type elementTypeOf(mlir::Type type);
/// The type of each part of a complex number, and otherwise `number`.
mlir::Type partTypeOf(mlir::Type number);
/// Whether a type is real or complex, and so rounds, and has NaNs.
bool isInexact(mlir::Type number);
} // namespace halley::ta

#include "dialects/ta/TADialect.h.inc"
#include "dialects/ta/TAEnums.h.inc"
#define GET_TYPEDEF_CLASSES
#include "dialects/ta/TATypes.h.inc"

// The interfaces name those types, and the ops implement the interfaces.
#include "dialects/ta/Interfaces.h.inc"
#define GET_OP_CLASSES
#include "dialects/ta/TAOps.h.inc"

namespace halley::ta {

/// Whether `value` is an index that a statement or a ta.reduce binds.
bool isBoundIndex(mlir::Value value);

/// What an explanation calls the result of a statement with this label.
inline llvm::StringRef resultNameOf(llvm::StringRef label) {
  return label.empty() ? "scalar" : label;
}

} // namespace halley::ta
