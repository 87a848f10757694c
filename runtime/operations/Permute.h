#pragma once

#include "runtime/context/Context.h"

namespace halley::runtime {

/// A dimension of a dense array, and how far apart its values lie.
struct Axis {
  int64_t size, stride;
};

/// Dense values of `bytes` each, stored in the order of `axes`, outermost
/// first. If that is their order already, they are shared.
Buffer permuteValues(Context &context, const Buffer &values, int bytes,
                     const std::vector<Axis> &axes);

/// A dense tensor of `type`, from values that lie `strides` apart by dimension.
inline TensorRef denseTensorOf(Context &context, const TensorType &type,
                               const int64_t *sizes, const Coordinates &strides,
                               const Buffer &values) {
  TensorRef tensor = Tensor::make(type, sizes);
  std::vector<Axis> axes(type.rank);
  for (int level = 0; level < type.rank; ++level)
    axes[level] = {tensor->levelSize(level), strides[type.dimensions[level]]};
  tensor->setValues(
      tensor->entryCount() == 0
          ? values
          : permuteValues(context, values, type.element.bytes, axes));
  return tensor;
}

} // namespace halley::runtime
