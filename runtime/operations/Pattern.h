#pragma once

#include "runtime/context/Context.h"

namespace halley::runtime {

/// A tensor with `source`'s pos and crd arrays, and room for other values.
inline TensorRef withPatternOf(Context &context, const Tensor &source,
                               Element element) {
  TensorType type = source.type;
  type.element = element;
  TensorRef result = Tensor::make(type, source.sizes);
  result->shareLevels(source, type.rank);
  result->setValues(context.allocate(source.values.length, element.bytes));
  return result;
}

} // namespace halley::runtime
