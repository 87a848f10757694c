// Dense arrays in a GPU's memory, to and from CuPy and PyTorch, with no copy.
#include "python/native/Arrays.h"

#include "runtime/gpu/Twins.h"

#include "llvm/ADT/STLExtras.h"

#include <nanobind/ndarray.h>

#include <algorithm>
#include <numeric>

namespace nb = nanobind;
using namespace halley::runtime;

namespace halley::python {
namespace {

using DeviceArray = nb::ndarray<nb::ro, nb::device::cuda>;

struct BorrowedBlock final : gpu::Block {
  DeviceArray array;
};

/// Its levels are the dimensions in the order of their strides.
TensorType typeOf(const DeviceArray &array) {
  const auto *traits = std::ranges::find(
      elementTypes, array.dtype(),
      [](const ElementTraits &each) { return dtypeOf(each.element); });
  if (traits == elementTypes.end() || array.ndim() == 0 ||
      array.ndim() > maxRank)
    throw Fault{"an array on the GPU must have rank 1 to " +
                std::to_string(maxRank) + ", and hold " +
                listElements(&ElementTraits::dtype)};
  TensorType type{.element = traits->element, .rank = int(array.ndim())};
  std::span levels(type.dimensions.data(), type.rank);
  std::iota(levels.begin(), levels.end(), 0);
  auto isContiguous = [&] {
    int64_t stride = 1;
    return array.size() == 0 ||
           llvm::all_of(llvm::reverse(levels), [&](int dimension) {
             int64_t size = array.shape_ptr()[dimension];
             return std::exchange(stride, stride * size) ==
                        array.stride(dimension) ||
                    size == 1;
           });
  };
  if (!isContiguous())
    std::ranges::sort(levels, std::greater(),
                      [&](int dimension) { return array.stride(dimension); });
  if (!isContiguous() ||
      !__builtin_is_aligned(
          array.data(),
          std::min<std::size_t>(type.element.bytes, alignof(Bits))))
    throw Fault{
        "an array on the GPU must be contiguous and aligned; copy it first"};
  return type;
}

} // namespace

Value borrowFromGpu(nb::handle capsule) {
  auto block = std::make_shared<BorrowedBlock>();
  const DeviceArray &array = block->array =
      nb::cast<DeviceArray>(capsule, /*convert=*/false);
  if (array.device_id() != 0)
    throw Fault{"an array is on GPU " + std::to_string(array.device_id()) +
                ", but Halley uses GPU 0; set CUDA_VISIBLE_DEVICES"};
  TensorRef tensor = Tensor::make(typeOf(array), array.shape_ptr());
  block->address = std::bit_cast<std::uintptr_t>(array.data());
  RunOptions options;
  Context context(*engine, options);
  gpu::Gpu gpu(context);
  tensor->setValues(
      gpu::borrow(gpu, {{block->address, tensor->type.element.bytes}, block},
                  tensor->entryCount()));
  return Value(std::move(tensor), /*isOnGpu=*/true);
}

nb::object lendOnGpu(const Value &value, bool isOnOtherStream) {
  const Tensor &tensor = *value.tensor;
  RunOptions options;
  Context context(*engine, options);
  gpu::Gpu gpu(context);
  gpu::Vector values = valuesOf(gpu, tensor);
  values.block->isOnOtherStream |= isOnOtherStream;
  if (isOnOtherStream)
    gpu.device.await();
  std::array<std::size_t, maxRank> shape;
  std::copy_n(tensor.sizes, maxRank, shape.begin());
  nb::capsule owner(new gpu::BlockRef(values.block), [](void *held) noexcept {
    delete static_cast<gpu::BlockRef *>(held);
  });
  return nb::cast(
      nb::ndarray<>(std::bit_cast<void *>(values.address), tensor.rank(),
                    shape.data(), owner, tensor.strides().data(),
                    dtypeOf(tensor.type.element), nb::device::cuda::value),
      nb::rv_policy::reference);
}

} // namespace halley::python
