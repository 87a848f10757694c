// The rt.grid that runs a kernel on a GPU.
#pragma once

#include "dialects/it/IT.h"

namespace halley {

/// Launches the finished function, and gives what stands for the kernel's
/// result.
mlir::Value emitGrid(it::KernelOp kernel, llvm::StringRef function,
                     mlir::ValueRange arguments);

} // namespace halley
