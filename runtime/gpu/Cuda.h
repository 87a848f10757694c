// As much of NVIDIA's driver interface as Halley calls, so that building needs
// no CUDA toolkit. Where there is one, a test holds this against its cuda.h.
#pragma once

#include <cstddef>

namespace halley::cuda {

using Result = int;
using Address = unsigned long long;
/// A context, a module, a function or a stream. The null stream is the legacy
/// default one.
using Handle = void *;

enum : Result {
  Success = 0,
  InvalidValue = 1,
  OutOfMemory = 2,
  NotInitialized = 3,
  NoDevice = 100,
  InvalidContext = 201,
  InvalidPtx = 218,
  NotFound = 500,
  IllegalAddress = 700,
  MisalignedAddress = 716,
  LaunchFailed = 719,
};

/// Attributes of a device, and of a function.
enum : int { CapabilityMajor = 75, CapabilityMinor = 76 };
enum : int { MaxThreadsPerBlock = 0 };

/// Each function's exported name, and its parameters.
#define HALLEY_CUDA_FUNCTIONS(X)                                               \
  X(cuInit, (unsigned flags))                                                  \
  X(cuDriverGetVersion, (int *version))                                        \
  X(cuGetErrorString, (Result error, const char **text))                       \
  X(cuDeviceGet, (int *device, int ordinal))                                   \
  X(cuDeviceGetAttribute, (int *value, int attribute, int device))             \
  X(cuDevicePrimaryCtxRetain, (Handle * context, int device))                  \
  X(cuCtxPushCurrent_v2, (Handle context))                                     \
  X(cuCtxPopCurrent_v2, (Handle * context))                                    \
  X(cuMemAlloc_v2, (Address * address, std::size_t bytes))                     \
  X(cuMemFree_v2, (Address address))                                           \
  X(cuMemcpyHtoD_v2, (Address to, const void *from, std::size_t bytes))        \
  X(cuMemcpyDtoH_v2, (void *to, Address from, std::size_t bytes))              \
  X(cuModuleLoadData, (Handle * module, const void *ptx))                      \
  X(cuModuleGetFunction, (Handle * function, Handle module, const char *name)) \
  X(cuFuncGetAttribute, (int *value, int attribute, Handle function))          \
  X(cuLaunchKernel,                                                            \
    (Handle function, unsigned gridX, unsigned gridY, unsigned gridZ,          \
     unsigned blockX, unsigned blockY, unsigned blockZ, unsigned sharedBytes,  \
     Handle stream, void **parameters, void **extra))                          \
  X(cuStreamSynchronize, (Handle stream))

// The arguments are parts of a declaration, and the names are NVIDIA's.
// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming)
struct Driver {
#define HALLEY_MEMBER(name, parameters) Result(*name) parameters;
  HALLEY_CUDA_FUNCTIONS(HALLEY_MEMBER)
#undef HALLEY_MEMBER
};
// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)

} // namespace halley::cuda
