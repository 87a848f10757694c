#include "runtime/gpu/Device.h"

#include "runtime/support/Fault.h"
#include "runtime/support/Range.h"

#include <atomic>
#include <dlfcn.h>

namespace halley::runtime::gpu {

/// Generated code is PTX 6.3 for sm_75. A driver counts its version in
/// thousandths.
static constexpr int oldestDriver = 10'000, oldestCapability = 75;

[[noreturn]] static void refuse(const std::string &reason) {
  throw Fault{"cannot use a GPU: " + reason};
}

static cuda::Driver loadDriver() {
  void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!library)
    refuse("NVIDIA's driver is not installed (" + std::string(dlerror()) + ")");
  auto find = [&]<class Function>(Function &function, const char *name) {
    function = reinterpret_cast<Function>(dlsym(library, name));
    if (!function)
      refuse("NVIDIA's driver is too old, as it lacks " + std::string(name));
  };
  cuda::Driver driver;
#define HALLEY_FIND(name, parameters) find(driver.name, #name);
  HALLEY_CUDA_FUNCTIONS(HALLEY_FIND)
#undef HALLEY_FIND
  return driver;
}

static std::string dotted(int major, int minor) {
  return std::to_string(major) + "." + std::to_string(minor);
}

Device::Device() : driver(loadDriver()) {
  int version = 0, device = 0, major = 0, minor = 0;
  check(driver.cuDriverGetVersion(&version));
  if (version < oldestDriver)
    refuse("NVIDIA's driver is too old: it is for CUDA " +
           dotted(version / 1000, version % 1000 / 10) + ", and Halley needs " +
           dotted(oldestDriver / 1000, 0));
  cuda::Result started = driver.cuInit(0);
  if (started == cuda::NoDevice)
    refuse(
        "NVIDIA's driver finds none; see nvidia-smi and CUDA_VISIBLE_DEVICES");
  check(started);
  check(driver.cuDeviceGet(&device, 0));
  check(driver.cuDeviceGetAttribute(&major, cuda::CapabilityMajor, device));
  check(driver.cuDeviceGetAttribute(&minor, cuda::CapabilityMinor, device));
  if (10 * major + minor < oldestCapability)
    refuse("this one has compute capability " + dotted(major, minor) +
           ", and Halley needs " +
           dotted(oldestCapability / 10, oldestCapability % 10));
  check(driver.cuDevicePrimaryCtxRetain(&context, device));
}

/// Never destroyed, as a tensor may outlive everything else. Threads race to
/// make it, so that a forked child inherits no lock.
Device &Device::get() {
  static constinit std::atomic<Device *> winner;
  if (Device *known = winner; !known) {
    auto *made = new Device;
    if (!winner.compare_exchange_strong(known, made))
      delete made;
  }
  return *winner;
}

void Device::check(cuda::Result result) const {
  const char *text = nullptr;
  if (result == cuda::Success)
    return;
  driver.cuGetErrorString(result, &text);
  throw Fault{"the GPU's driver reports error " + std::to_string(result) +
              (text ? ": " + std::string(text) : "")};
}

cuda::Result Device::attempt(auto function, auto... arguments) {
  if (cuda::Result entered = driver.cuCtxPushCurrent_v2(context))
    return entered;
  cuda::Result result = function(arguments...);
  cuda::Handle left = nullptr;
  driver.cuCtxPopCurrent_v2(&left);
  return result;
}

void Device::call(auto function, auto... arguments) {
  check(attempt(function, arguments...));
}

//===-- Memory ------------------------------------------------------------===//

struct Device::PooledBlock final : Block {
  ~PooledBlock() override {
    if (owner)
      owner->recycle(*this);
  }
  /// Null until it has memory.
  Device *owner = nullptr;
};

void Device::freeIdle(std::size_t kept) {
  for (; idle.size() > kept; idle.erase(idle.begin()))
    attempt(driver.cuMemFree_v2, idle.front().first);
}

void Device::recycle(const Block &block) {
  constexpr std::size_t mostIdle = 128;
  if (block.isOnOtherStream) {
    attempt(driver.cuMemFree_v2, block.address);
    return;
  }
  std::scoped_lock lock(mutex);
  idle.emplace_back(block.address, block.bytes);
  freeIdle(mostIdle);
}

BlockRef Device::tryAllocate(int64_t bytes) {
  auto block = std::make_shared<PooledBlock>();
  std::scoped_lock lock(mutex);
  for (auto each = idle.end(); each != idle.begin();) {
    int64_t spare = (--each)->second - bytes;
    if (spare < 0 || spare > bytes / 4)
      continue;
    std::tie(block->address, block->bytes) = *each;
    block->owner = this;
    idle.erase(each);
    return block;
  }
  cuda::Address address = 0;
  cuda::Result result = attempt(driver.cuMemAlloc_v2, &address, bytes);
  if (result == cuda::OutOfMemory) {
    freeIdle(0);
    result = attempt(driver.cuMemAlloc_v2, &address, bytes);
  }
  if (result == cuda::OutOfMemory)
    return nullptr;
  check(result);
  block->address = address;
  block->bytes = bytes;
  block->owner = this;
  return block;
}

void Device::upload(cuda::Address to, const void *from, int64_t bytes) {
  call(driver.cuMemcpyHtoD_v2, to, from, bytes);
}

void Device::download(void *to, cuda::Address from, int64_t bytes) {
  call(driver.cuMemcpyDtoH_v2, to, from, bytes);
}

void Device::await() { call(driver.cuStreamSynchronize, nullptr); }

//===-- Kernels -----------------------------------------------------------===//

cuda::Handle Device::functionOf(HalleyDeviceKernel &kernel) {
  std::scoped_lock lock(mutex);
  if (!*kernel.module)
    call(driver.cuModuleLoadData, kernel.module, kernel.ptx);
  if (!kernel.function)
    call(driver.cuModuleGetFunction, &kernel.function, *kernel.module,
         kernel.name);
  return kernel.function;
}

int64_t Device::largestBlockOf(HalleyDeviceKernel &kernel) {
  int threads = 0;
  call(driver.cuFuncGetAttribute, &threads, cuda::MaxThreadsPerBlock,
       functionOf(kernel));
  return threads;
}

void Device::launch(HalleyDeviceKernel &kernel, int64_t threads,
                    int64_t blockSize, std::span<const void *> parameters) {
  if (threads > 0)
    call(driver.cuLaunchKernel, functionOf(kernel),
         divideUp(threads, blockSize), 1, 1, blockSize, 1, 1, 0, nullptr,
         const_cast<void **>(parameters.data()), nullptr);
}

} // namespace halley::runtime::gpu
