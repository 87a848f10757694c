// Changing how a tensor lies among the ranks.
#pragma once

#include "runtime/ranks/Blocks.h"

namespace halley::runtime {

/// All of `tensor`, on every rank. It warns if that is large.
TensorRef wholeOf(Context &context, const Tensor &tensor);

/// What halley_convert would make of a blocked tensor's whole, blocked.
TensorRef redistribute(Context &context, const Tensor &blocked,
                       const TensorType &type, const int64_t *from);

/// Gives the ranks a tensor that only rank 0 has: blocked, unless it is small.
TensorRef spread(Context &context, const TensorType &type, TensorRef tensor);

} // namespace halley::runtime
