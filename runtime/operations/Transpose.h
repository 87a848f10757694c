#pragma once

#include "runtime/context/Context.h"

namespace halley::runtime {

/// Sets the arrays of `target` to the entries of `source` with the levels
/// exchanged. Both have the levels (D, CU), and the same index width.
void transposeMatrix(Context &context, const Tensor &source, Tensor &target);

} // namespace halley::runtime
