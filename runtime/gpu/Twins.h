// A buffer's *twin* is its copy on the GPU. It is made when a kernel first
// needs it, and goes when the buffer does, or when the host writes to it. So an
// array travels once, however many tensors share it.
#pragma once

#include "runtime/gpu/Gpu.h"

namespace halley::runtime::gpu {

/// Each uploads the array unless it has a twin. A level that lacks the array
/// gives a null one.
Array posOf(Gpu &gpu, const Tensor &tensor, int level);
Array crdOf(Gpu &gpu, const Tensor &tensor, int level);
Vector valuesOf(Gpu &gpu, const Tensor &tensor);

/// For what the GPU has made. Its memory on the host is only address space,
/// until it is fetched.
Buffer bufferOf(Gpu &gpu, const Vector &vector, int64_t count);

/// The same for memory that its owner may edit between runs, and that a run
/// must not.
Buffer borrow(Gpu &gpu, const Vector &vector, int64_t count);

/// Says that the GPU is about to change the values of the one tensor that has
/// them.
void willOverwrite(const Tensor &tensor);

/// Brings the host's side of each array up to date. It needs no GPU unless
/// there is something to copy.
void fetch(Context &context, const Tensor &tensor);

} // namespace halley::runtime::gpu
