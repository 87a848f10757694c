// A `main` for running the LLVM dialect without the compiler.
#pragma once

#include "mlir/IR/BuiltinOps.h"

namespace halley {

/// Adds a `void main()` that runs the program and exits if it fails. The source
/// goes into the module, for error messages.
void addRunnerMain(mlir::ModuleOp module, llvm::StringRef sourceName,
                   llvm::StringRef sourceText, int64_t seed, int64_t precision);

} // namespace halley
