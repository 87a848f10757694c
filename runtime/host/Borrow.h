// A host's own arrays as a tensor.
#pragma once

#include "runtime/tensor/Tensor.h"

namespace halley::runtime {

/// The arrays are never written. `arrays` has the sizes, and each array that
/// `type` calls for. `owner` is kept for as long as any tensor refers to one of
/// them.
///
/// Faults if an array is too short. Unless their contents are known to be
/// right, call checkTensor before the tensor is used.
TensorRef borrowTensor(const TensorType &type, const HalleyTensor &arrays,
                       const std::shared_ptr<const void> &owner);

} // namespace halley::runtime
