// What follows from the axes that gpu-map-threads gave a kernel's loops.
#pragma once

#include "dialects/it/IT.h"

namespace halley {

llvm::SmallVector<it::ForOp> loopsOn(it::Axis axis, mlir::Operation *root);

/// Whether another lane may fold into the same place, the next time that `loop`
/// runs.
bool needsBarrier(it::ForOp loop);
/// Whether the lanes of `loop` wait for each other.
bool cooperates(it::ForOp loop);

/// Whether a task's lanes run along the second level, beneath the position that
/// is the task's number. The runtime can then tell which tasks are long.
bool isBalanced(it::KernelOp kernel);

} // namespace halley
