// `unpack`: a tensor's arrays as dense vectors, shared where the types agree.

#include "runtime/io/Text.h"
#include "runtime/io/Values.h"

namespace halley::runtime {
namespace {

struct Array {
  const Buffer &buffer;
  int64_t length;
  Element element;
};

} // namespace

static std::vector<Array> listArrays(const Tensor &tensor) {
  Element index = tensor.type.indexElement();
  std::vector<Array> arrays{
      {tensor.valuesBuffer(), tensor.entryCount(), tensor.type.element}};
  for (int level = 0; level < tensor.rank(); ++level) {
    if (hasPos(tensor.type.kinds[level]))
      arrays.push_back(
          {tensor.posBuffer(level), tensor.posLength(level), index});
    if (hasCrd(tensor.type.kinds[level]))
      arrays.push_back(
          {tensor.crdBuffer(level), tensor.positionCount(level), index});
  }
  return arrays;
}

/// Values may be rounded, as by any assignment, but an index must survive.
static void refuseChangedIndices(const Array &array, const Tensor &vector) {
  Indices indices{array.buffer.data(), array.element.bytes};
  Element element = vector.type.element;
  for (int64_t at = 0; at < array.length; ++at)
    if (valueAs<__int128>(element, vector.valueWords().load(at)) != indices[at])
      throw Fault{"unpack: " +
                  explainUnheld(element,
                                "the index " + std::to_string(indices[at]),
                                /*fitsLong=*/true)};
}

} // namespace halley::runtime

using namespace halley::runtime;

HalleyTensor *halley_unpack(HalleyContext *opaque, HalleySite site,
                            HalleyTensor *tensor, int64_t which,
                            HalleyType code) {
  Context &context = Context::enter(opaque, site);
  TensorType type = TensorType::decode(code);
  Array array = listArrays(Tensor::of(tensor))[which];
  TensorRef vector = Tensor::make(type, &array.length);
  vector->setValues(shareOrConvert(context, array.buffer, array.element,
                                   array.length, type.element));
  if (which > 0 && type.element != array.element)
    refuseChangedIndices(array, *vector);
  return context.adopt(std::move(vector));
}
