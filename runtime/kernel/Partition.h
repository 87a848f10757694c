#pragma once

#include "runtime/tensor/Tensor.h"

namespace halley::runtime {

/// The coordinates of the outer loop that one of a launch's parts covers. It
/// may be empty.
Range coordinatesOfPart(const HalleyLaunch &launch, int64_t part,
                        int64_t parts);

} // namespace halley::runtime
