// Making a tensor of any format.
#pragma once

#include "runtime/assembly/Fibres.h"

namespace halley::runtime {

struct Blueprint {
  TensorType type;
  /// By dimension.
  const int64_t *sizes;
  /// What dense levels store where there is no entry.
  Bits fill = 0;
  /// The first `sharedLevels` levels are known to come out as `pattern`'s,
  /// unless there are no entries.
  const Tensor *pattern = nullptr;
  int sharedLevels = 0;

  int64_t lastSize() const { return sizes[type.dimensions[type.rank - 1]]; }
};

/// With no fibres, that is the empty tensor.
TensorRef buildFromFibres(Context &context, const Blueprint &blueprint,
                          Fibres fibres);

} // namespace halley::runtime
