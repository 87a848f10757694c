// The process's one GPU. All its work goes to the legacy default stream, so it
// runs in the order in which it is asked for. Any thread may use it.
#pragma once

#include "runtime/Abi.h"
#include "runtime/gpu/Cuda.h"

#include <memory>
#include <mutex>
#include <span>
#include <vector>

namespace halley::runtime::gpu {

/// Some of the GPU's memory, for as long as someone refers to it.
struct Block {
  virtual ~Block() = default;
  cuda::Address address = 0;
  std::int64_t bytes = 0;
  /// Whether another library may have work for it on a stream of its own.
  bool isOnOtherStream = false;
};
using BlockRef = std::shared_ptr<Block>;

class Device {
public:
  /// Faults, and says why, if there is no GPU that Halley can use.
  static Device &get();

  /// Null if the GPU is full.
  BlockRef tryAllocate(std::int64_t bytes);
  void upload(cuda::Address to, const void *from, std::int64_t bytes);
  /// This and `await` wait for all earlier work, and fault if any of it failed.
  void download(void *to, cuda::Address from, std::int64_t bytes);
  void await();

  /// The most threads that a block of this kernel may have.
  std::int64_t largestBlockOf(HalleyDeviceKernel &kernel);
  /// Rounds `threads` up to whole blocks. Each parameter is given by its
  /// address.
  void launch(HalleyDeviceKernel &kernel, std::int64_t threads,
              std::int64_t blockSize, std::span<const void *> parameters);

private:
  struct PooledBlock;
  Device();

  /// Calls the driver in Halley's context, and leaves the thread in its own.
  cuda::Result attempt(auto function, auto... arguments);
  void call(auto function, auto... arguments);
  void check(cuda::Result result) const;
  cuda::Handle functionOf(HalleyDeviceKernel &kernel);
  void recycle(const Block &block);
  void freeIdle(std::size_t kept);

  cuda::Driver driver{};
  cuda::Handle context = nullptr;
  std::mutex mutex;
  /// Addresses and sizes, from the oldest. The driver takes long to allocate,
  /// and waits for all work to free.
  std::vector<std::pair<cuda::Address, std::int64_t>> idle;
};

} // namespace halley::runtime::gpu
