// The driver's functions. As on a GPU, a kernel's fault is reported by a later
// call, and then by every call.
#include "integration_test/stand_in/Ptx.h"

#include <cstring>
#include <fstream>
#include <mutex>

using namespace halley::cuda;
using namespace halley::stand_in;

namespace {

constinit std::mutex mutex;
bool isInitialized = false;
Result fault = Success;
/// How many times this thread has pushed the one context.
thread_local int contextDepth = 0;

Result report(const Error &error) {
  if (!error.message.empty())
    std::fprintf(stderr, "stand-in: %s\n", error.message.c_str());
  return error.code;
}

Result inContext(auto action) try {
  std::scoped_lock lock(mutex);
  if (!isInitialized || contextDepth == 0 || fault != Success)
    return !isInitialized      ? NotInitialized
           : contextDepth == 0 ? InvalidContext
                               : fault;
  action();
  return Success;
} catch (const Error &error) {
  return report(error);
}

void require(bool holds, const char *otherwise, Result code = InvalidValue) {
  if (!holds)
    throw Error{otherwise, code};
}

void copy(void *to, const void *from, std::size_t bytes, const char *where) {
  std::memcpy(to, from, bytes);
  if (setting("COUNTS", 0))
    std::fprintf(stderr, "stand-in: copies %zu bytes to the %s\n", bytes,
                 where);
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's.
extern "C" {

#define STAND_IN_DECLARE(name, parameters) Result name parameters;
HALLEY_CUDA_FUNCTIONS(STAND_IN_DECLARE)

Result cuInit(unsigned flags) {
  std::scoped_lock lock(mutex);
  isInitialized = setting("DEVICES", 1) > 0;
  return flags != 0 ? InvalidValue : isInitialized ? Success : NoDevice;
}

Result cuDriverGetVersion(int *version) {
  *version = int(setting("VERSION", 12'000));
  return Success;
}

Result cuGetErrorString(Result, const char **text) {
  *text = "see what the stand-in has printed";
  return Success;
}

Result cuDeviceGet(int *device, int ordinal) {
  *device = ordinal;
  return !isInitialized ? NotInitialized
         : ordinal == 0 ? Success
                        : InvalidValue;
}

Result cuDeviceGetAttribute(int *value, int attribute, int) {
  int capability = int(setting("CAPABILITY", 75));
  *value = attribute == CapabilityMajor ? capability / 10 : capability % 10;
  return attribute == CapabilityMajor || attribute == CapabilityMinor
             ? Success
             : InvalidValue;
}

Result cuDevicePrimaryCtxRetain(Handle *context, int) {
  *context = &fault;
  return isInitialized ? Success : NotInitialized;
}

Result cuCtxPushCurrent_v2(Handle context) {
  contextDepth += context == &fault;
  return context == &fault ? Success : InvalidContext;
}

Result cuCtxPopCurrent_v2(Handle *context) {
  if (contextDepth == 0)
    return InvalidContext;
  --contextDepth;
  *context = &fault;
  return Success;
}

Result cuMemAlloc_v2(Address *address, std::size_t bytes) {
  return inContext([&] {
    require(bytes > 0, "an allocation of no bytes");
    *address = allocate(bytes);
  });
}

Result cuMemFree_v2(Address address) {
  return inContext([&] { release(address); });
}

Result cuMemcpyHtoD_v2(Address to, const void *from, std::size_t bytes) {
  return inContext([&] { copy(bytesAt(to, bytes), from, bytes, "device"); });
}

Result cuMemcpyDtoH_v2(void *to, Address from, std::size_t bytes) {
  return inContext([&] { copy(to, bytesAt(from, bytes), bytes, "host"); });
}

Result cuModuleLoadData(Handle *module, const void *ptx) {
  return inContext([&] {
    std::string_view text = static_cast<const char *>(ptx);
    if (const char *folder = std::getenv("STAND_IN_PTX"))
      std::ofstream(
          folder + ("/" + std::to_string(std::hash<std::string_view>()(text))) +
          ".ptx")
          << text;
    *module = new Module(parse(text));
  });
}

Result cuModuleGetFunction(Handle *function, Handle module, const char *name) {
  return inContext([&] {
    Module &kernels = *static_cast<Module *>(module);
    require(kernels.contains(name), "there is no such kernel", NotFound);
    *function = &kernels[name];
  });
}

Result cuFuncGetAttribute(int *value, int attribute, Handle) {
  return inContext([&] {
    require(attribute == MaxThreadsPerBlock, "this attribute is not supported");
    *value = int(setting("BLOCK", 1024));
  });
}

Result cuLaunchKernel(Handle function, unsigned gridX, unsigned gridY,
                      unsigned gridZ, unsigned blockX, unsigned blockY,
                      unsigned blockZ, unsigned sharedBytes, Handle stream,
                      void **parameters, void **extra) {
  return inContext([&] {
    const Kernel &kernel = *static_cast<Kernel *>(function);
    require(gridX > 0 && gridX < 1U << 31 && blockX > 0 && blockX <= 1024 &&
                kernel.sharedBytes <= 48 << 10 && kernel.parameterBytes <= 4096,
            "the launch is beyond a GPU's limits");
    require(gridY * gridZ * blockY * blockZ == 1 && sharedBytes == 0 &&
                !stream && !extra,
            "this kind of launch is not supported");
    regionAt(baseOf(Parameters), 0) = Region(kernel.parameterBytes);
    for (auto [offset, bytes] : kernel.parameters)
      std::memcpy(bytesAt(baseOf(Parameters) + offset, bytes), *parameters++,
                  bytes);
    try {
      launch(kernel, gridX, blockX);
    } catch (const Error &error) {
      fault = report(error);
    }
  });
}

Result cuStreamSynchronize(Handle) {
  return inContext([] {});
}
}
// NOLINTEND(readability-identifier-naming)
