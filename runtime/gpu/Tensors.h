// Making tensors on the GPU. The host knows the length of each array, and never
// reads one.
#pragma once

#include "runtime/assembly/Build.h"
#include "runtime/gpu/Entries.h"

namespace halley::runtime::gpu {

/// The entries are distinct. They are in storage order, unless every level is
/// dense.
TensorRef build(Gpu &gpu, const Blueprint &blueprint, const Entries &entries);

/// The same pattern, with a copy of the values.
TensorRef withOwnValues(Gpu &gpu, const Tensor &tensor);

/// How many positions the level above `level` has. The arrays above it must be
/// set.
int64_t parentsOf(const Tensor &tensor, int level);

} // namespace halley::runtime::gpu
