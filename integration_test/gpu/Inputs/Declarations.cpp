// Compiles only if runtime/gpu/Cuda.h and NVIDIA's cuda.h can stand for each
// other.
#include "runtime/gpu/Cuda.h"

#if __has_include(<cuda.h>)
#include <cuda.h>
#include <type_traits>

namespace halley::cuda {

/// An enum is passed as an int, and a handle is a pointer to a struct that is
/// never defined.
template <class Ours, class Theirs> static constexpr bool isAlike() {
  using Pointee = std::remove_pointer_t<Theirs>;
  if constexpr (std::is_enum_v<Theirs>)
    return std::is_same_v<Ours, int> && sizeof(Theirs) == sizeof(int);
  else if constexpr (std::is_class_v<Pointee>)
    return std::is_same_v<Ours, Handle>;
  else if constexpr (std::is_pointer_v<Ours> && std::is_pointer_v<Theirs>)
    return isAlike<std::remove_pointer_t<Ours>, Pointee>();
  else
    return std::is_same_v<Ours, Theirs>;
}

template <class... Ours, class... Theirs>
static constexpr bool areAlike(Result (*)(Ours...), CUresult (*)(Theirs...)) {
  return (isAlike<Ours, Theirs>() && ...);
}

#define HALLEY_CHECK(name, parameters)                                         \
  static_assert(areAlike(Driver{}.name, ::name));
HALLEY_CUDA_FUNCTIONS(HALLEY_CHECK)

static constexpr bool equal(int ours, int theirs) { return ours == theirs; }

static_assert(
    equal(Success, CUDA_SUCCESS) &&
    equal(InvalidValue, CUDA_ERROR_INVALID_VALUE) &&
    equal(OutOfMemory, CUDA_ERROR_OUT_OF_MEMORY) &&
    equal(NotInitialized, CUDA_ERROR_NOT_INITIALIZED) &&
    equal(NoDevice, CUDA_ERROR_NO_DEVICE) &&
    equal(InvalidContext, CUDA_ERROR_INVALID_CONTEXT) &&
    equal(InvalidPtx, CUDA_ERROR_INVALID_PTX) &&
    equal(NotFound, CUDA_ERROR_NOT_FOUND) &&
    equal(IllegalAddress, CUDA_ERROR_ILLEGAL_ADDRESS) &&
    equal(MisalignedAddress, CUDA_ERROR_MISALIGNED_ADDRESS) &&
    equal(LaunchFailed, CUDA_ERROR_LAUNCH_FAILED) &&
    equal(CapabilityMajor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) &&
    equal(CapabilityMinor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR) &&
    equal(MaxThreadsPerBlock, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK));

} // namespace halley::cuda
#endif
