// From a checked program to the ta dialect.
#pragma once

#include "frontend/check/Program.h"
#include "frontend/emit/Options.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/Error.h"

namespace halley::frontend {

/// Values for some of main's parameters.
using Settings = llvm::DenseMap<const Variable *, mlir::TypedAttr>;

/// Fails unless each of main's parameters then has a value or a default.
llvm::Expected<Settings> readSettings(const Program &program,
                                      const Options &options);

mlir::OwningOpRef<mlir::ModuleOp>
emit(const Program &program, const Settings &settings, const SourceFile &file,
     const Options &options, mlir::MLIRContext &context);

} // namespace halley::frontend
