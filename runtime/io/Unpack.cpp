// `unpack`: a tensor's arrays as dense vectors, shared where the types agree.

#include "runtime/io/Text.h"
#include "runtime/io/Values.h"

using namespace halley::runtime;

/// Values may be rounded, as by any assignment, but an index must survive.
static void refuseChangedIndices(Indices indices, const Tensor &vector) {
  Element element = vector.type.element;
  for (int64_t at = 0; at < vector.values.length; ++at)
    if (valueAs<__int128>(element, vector.valueWords().load(at)) != indices[at])
      throw Fault{"unpack: " +
                  explainUnheld(element,
                                "the index " + std::to_string(indices[at]),
                                /*fitsLong=*/true)};
}

HalleyTensor *halley_unpack(HalleyContext *opaque, HalleySite site,
                            HalleyTensor *handle, int64_t which,
                            HalleyType code) {
  Context &context = Context::enter(opaque, site);
  const Tensor &tensor = Tensor::of(handle);
  auto [buffer, length] =
      which > 0 ? tensor.indexArrays()[which - 1]
                : UsedBuffer(tensor.valuesBuffer(), tensor.values.length);
  Element from = which > 0 ? tensor.type.indexElement() : tensor.type.element;
  TensorRef vector = Tensor::make(TensorType::decode(code), &length);
  Element to = vector->type.element;
  vector->setValues(shareOrConvert(context, buffer, from, length, to));
  if (which > 0 && to != from)
    refuseChangedIndices(tensor.indexWords(buffer.data()), *vector);
  return context.adopt(std::move(vector));
}
