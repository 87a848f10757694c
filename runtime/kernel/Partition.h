#pragma once

#include "runtime/tensor/Tensor.h"

namespace halley::runtime {

/// The coordinates of the outer loop that one of a launch's parts covers. It
/// may be empty.
Range coordinatesOfPart(const HalleyLaunch &launch, int64_t part,
                        int64_t parts);

/// The first of those, or the extent if `part` is one past the last.
int64_t startOfPart(const HalleyLaunch &launch, int64_t part, int64_t parts);

} // namespace halley::runtime
