#include "python/native/Arrays.h"

#include <nanobind/ndarray.h>

#include <algorithm>

namespace nb = nanobind;
using namespace halley::runtime;

namespace halley::python {
namespace {

struct Layout {
  std::size_t rank = 1;
  std::array<std::size_t, maxRank> shape{};
  std::array<int64_t, maxRank> strides{1};
};

Layout flat(HalleyArray array) {
  return {.shape = {static_cast<std::size_t>(array.length)}};
}

Layout denseLayout(const Tensor &tensor) {
  Layout layout{.rank = static_cast<std::size_t>(tensor.rank())};
  int64_t stride = 1;
  for (int level = tensor.rank() - 1; level >= 0; --level) {
    int dimension = tensor.type.dimensions[level];
    layout.shape[dimension] = tensor.sizes[dimension];
    layout.strides[dimension] = stride;
    stride *= std::max<int64_t>(tensor.sizes[dimension], 1);
  }
  return layout;
}

/// The array holds on to its own buffer alone, not to the whole tensor.
template <class... Traits>
nb::object toNumpy(const Buffer &buffer, Element element,
                   const Layout &layout) {
  nb::capsule owner(new Buffer(buffer), [](void *held) noexcept {
    delete static_cast<Buffer *>(held);
  });
  return nb::ndarray<nb::numpy, Traits...>(
             buffer.data(), layout.rank, layout.shape.data(), owner,
             layout.strides.data(),
             visitElement(element, []<class T>() { return nb::dtype<T>(); }))
      .cast(nb::rv_policy::reference);
}

} // namespace

nb::list exportArrays(const Value &value, bool isGivenUp) {
  const Tensor &tensor = *value.tensor;
  nb::list arrays;
  auto add = [&](const Buffer &buffer, Element element, const Layout &layout) {
    arrays.append(isGivenUp && !tensor.isShared() && buffer.isWritable()
                      ? toNumpy(buffer, element, layout)
                      : toNumpy<nb::ro>(buffer, element, layout));
  };
  Element index = tensor.type.indexElement();
  for (int level = 0; level < tensor.rank(); ++level) {
    if (hasPos(tensor.type.kinds[level]))
      add(tensor.posBuffer(level), index, flat(tensor.pos[level]));
    if (hasCrd(tensor.type.kinds[level]))
      add(tensor.crdBuffer(level), index, flat(tensor.crd[level]));
  }
  add(tensor.valuesBuffer(), tensor.type.element,
      isDense(tensor.type) ? denseLayout(tensor) : flat(tensor.values));
  return arrays;
}

} // namespace halley::python
