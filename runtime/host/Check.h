// Whether a host's arrays may be trusted as a tensor's.
#pragma once

#include "runtime/Host.h"
#include "runtime/support/Fault.h"
#include "runtime/tensor/Tensor.h"

namespace halley::runtime {

/// Coordinates that are out of order or repeat. The arrays' bounds have been
/// checked, so they are safe to sort.
struct Disorder : Fault {};

/// Faults unless the tensor is as a stored one must be: in range, in order, and
/// free of duplicates, gaps and compressed coordinates with nothing beneath
/// them. Any thread may call this. `threads` is as in RunOptions.
void checkTensor(const std::shared_ptr<Engine> &engine, const Tensor &tensor,
                 int threads);

} // namespace halley::runtime
