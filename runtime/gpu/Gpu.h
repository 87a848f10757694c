// What one run asks of the GPU.
#pragma once

#include "runtime/context/Context.h"
#include "runtime/gpu/Device.h"
#include "runtime/gpu/device/Services.h"

namespace halley::runtime::gpu {

/// An Array that keeps its memory.
struct Vector : Array {
  BlockRef block;
};

class Gpu {
public:
  explicit Gpu(Context &context);
  Gpu(HalleyContext *opaque, HalleySite site)
      : Gpu(Context::enter(opaque, site)) {}

  /// Uninitialised. Faults if the GPU is full. As on the host, the first two
  /// items can always be read.
  Vector allocate(int64_t count, int64_t itemBytes = sizeof(Word));
  Vector filled(int64_t count, int64_t itemBytes, Bits item);
  void fill(Array to, int64_t count, Bits item) {
    run(Fill{to, {Number(item), Number(item >> 64)}}, count);
  }
  void copy(Array to, Array from, int64_t count) { run(Copy{to, from}, count); }

  /// These count their bytes in the statistics.
  void upload(Array to, const void *from, int64_t bytes);
  void download(void *to, Array from, int64_t bytes);
  int64_t read(Array array, int64_t at);

  template <class Service>
  void run(const Service &service, int64_t count, int64_t blockSize = 0) {
    static constinit HalleyDeviceKernel kernel{servicesPtx, &servicesModule,
                                               Service::name};
    std::array<const void *, 2> parameters{&service, &count};
    device.launch(kernel, count, blockSize ? blockSize : blockFor(count),
                  parameters);
  }

  /// Replaces each of `count` numbers by the sum of those before it. The item
  /// after them gets the total.
  void scan(Array numbers, int64_t count);

  /// Whole warps, but no more of them than there is work for.
  static int64_t blockFor(int64_t threads) {
    return std::min(usualBlock, divideUp(threads, warpSize) * warpSize);
  }

  Context &context;
  Device &device;

private:
  static const char servicesPtx[];
  static inline cuda::Handle servicesModule = nullptr;
};

Folding foldingOf(Element element, Fold fold);

} // namespace halley::runtime::gpu
