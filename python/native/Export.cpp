#include "python/native/Arrays.h"

#include <nanobind/ndarray.h>

#include <algorithm>

namespace nb = nanobind;
using namespace halley::runtime;

namespace halley::python {
namespace {

/// The array holds on to its own buffer alone, not to the whole tensor.
template <class... Traits>
nb::object toNumpy(const Buffer &buffer, Element element, int rank,
                   const int64_t *sizes, const int64_t *strides) {
  std::array<std::size_t, maxRank> shape;
  std::copy_n(sizes, rank, shape.begin());
  nb::capsule owner(new Buffer(buffer), [](void *held) noexcept {
    delete static_cast<Buffer *>(held);
  });
  return nb::ndarray<nb::numpy, Traits...>(buffer.data(), rank, shape.data(),
                                           owner, strides, dtypeOf(element))
      .cast(nb::rv_policy::reference);
}

} // namespace

nb::list exportArrays(const Value &value, bool isGivenUp) {
  value.fetch();
  const Tensor &tensor = *value.tensor;
  const TensorType &type = tensor.type;
  nb::list arrays;
  auto add = [&](const Buffer &buffer, auto... layout) {
    arrays.append(isGivenUp && !tensor.isShared() && buffer.isWritable()
                      ? toNumpy(buffer, layout...)
                      : toNumpy<nb::ro>(buffer, layout...));
  };
  for (auto [buffer, length] : tensor.indexArrays())
    add(buffer, type.indexElement(), 1, &length, nullptr);
  if (isDense(type))
    add(tensor.valuesBuffer(), type.element, type.rank, tensor.sizes,
        tensor.strides().data());
  else
    add(tensor.valuesBuffer(), type.element, 1, &tensor.values.length, nullptr);
  return arrays;
}

} // namespace halley::python
