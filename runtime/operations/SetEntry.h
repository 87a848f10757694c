// Changing a stored tensor, one entry at a time.
#pragma once

#include "runtime/context/Context.h"

namespace halley::runtime {

/// Takes one of the run's references, and gives the only one to a tensor with
/// the same arrays.
Tensor &unshared(Context &context, HalleyTensor *consumed);

/// The coordinates are by level. It may leave the tensor unsettled.
void setEntry(Context &context, Tensor &tensor, const int64_t *coordinates,
              Bits value);

} // namespace halley::runtime
