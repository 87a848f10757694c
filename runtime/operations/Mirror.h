// The transpose of a matrix whose pattern is symmetric has the same index
// arrays. Each entry only takes the value of its mirror image.
#pragma once

#include "runtime/context/Context.h"

namespace halley::runtime {

/// Those values, for a matrix with a dense level above a compressed one. Null
/// if the pattern turns out not to be symmetric.
Buffer mirrorValues(Context &context, const Tensor &source);

} // namespace halley::runtime
