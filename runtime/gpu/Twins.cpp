#include "runtime/gpu/Twins.h"

#include "runtime/memory/Pool.h"

namespace halley::runtime::gpu {
namespace {

struct DeviceTwin final : Buffer::Twin {
  DeviceTwin(Vector vector, bool isHostStale)
      : vector(std::move(vector)), isHostStale(isHostStale) {}
  Vector vector;
  std::atomic<bool> isHostStale;
};

/// Several threads may want the same buffer moved.
constinit std::mutex moving;

DeviceTwin *twinOf(const Buffer &buffer) {
  return static_cast<DeviceTwin *>(buffer.twin());
}

Vector upload(Gpu &gpu, const Buffer &buffer, int64_t count,
              int64_t itemBytes) {
  if (!buffer)
    return {};
  std::scoped_lock lock(moving);
  if (!twinOf(buffer)) {
    Vector vector = gpu.allocate(count, itemBytes);
    // Position 0 stands in for an absent one, so an empty array must hold zeros
    // as the host's does.
    if (count < 2)
      gpu.run(Map{.to = vector, .factor = 0}, 2);
    gpu.upload(vector, buffer.data(), count * itemBytes);
    buffer.setTwin(std::make_unique<DeviceTwin>(vector, false));
  }
  return twinOf(buffer)->vector;
}

void download(Context &context, const Buffer &buffer, int64_t count) {
  DeviceTwin *twin = buffer ? twinOf(buffer) : nullptr;
  if (!twin || !twin->isHostStale)
    return;
  std::scoped_lock lock(moving);
  if (!twin->isHostStale)
    return;
  buffer.charge(count * twin->vector.bytes);
  Gpu(context).download(buffer.data(), twin->vector,
                        count * twin->vector.bytes);
  twin->isHostStale = false;
}

} // namespace

Array posOf(Gpu &gpu, const Tensor &tensor, int level) {
  return upload(gpu, tensor.posBuffer(level), tensor.pos[level].length,
                indexBytes(tensor.type.wideIndices));
}

Array crdOf(Gpu &gpu, const Tensor &tensor, int level) {
  return upload(gpu, tensor.crdBuffer(level), tensor.crd[level].length,
                indexBytes(tensor.type.wideIndices));
}

Vector valuesOf(Gpu &gpu, const Tensor &tensor) {
  return upload(gpu, tensor.valuesBuffer(), tensor.values.length,
                tensor.type.element.bytes);
}

Buffer bufferOf(Gpu &gpu, const Vector &vector, int64_t count) {
  if (count < 2)
    gpu.run(Map{.to = vector.from(count), .factor = 0}, 2 - count);
  Buffer buffer = gpu.context.pool().reserve(count, vector.bytes);
  buffer.setTwin(std::make_unique<DeviceTwin>(vector, true));
  return buffer;
}

Buffer borrow(Gpu &gpu, const Vector &vector, int64_t count) {
  Vector padded = vector;
  if (count < 2) {
    padded = gpu.allocate(count, vector.bytes);
    gpu.copy(padded, vector, count);
  }
  Buffer buffer = bufferOf(gpu, padded, count);
  buffer.markAsBorrowed();
  return buffer;
}

void willOverwrite(const Tensor &tensor) {
  tensor.valuesBuffer().dropStamp();
  twinOf(tensor.valuesBuffer())->isHostStale = true;
}

void fetch(Context &context, const Tensor &tensor) {
  for (int level = 0; level < tensor.rank(); ++level) {
    download(context, tensor.posBuffer(level), tensor.pos[level].length);
    download(context, tensor.crdBuffer(level), tensor.crd[level].length);
  }
  download(context, tensor.valuesBuffer(), tensor.values.length);
}

} // namespace halley::runtime::gpu

using namespace halley::runtime;

void halley_fetch(HalleyContext *opaque, HalleySite site,
                  HalleyTensor *tensor) {
  gpu::fetch(Context::enter(opaque, site), Tensor::of(tensor));
}

std::uint64_t halley_upload(HalleyContext *opaque, HalleySite site,
                            HalleyTensor *handle, int64_t level,
                            int64_t isCrd) {
  gpu::Gpu gpu(opaque, site);
  Tensor &tensor = Tensor::of(handle);
  tensor.settle();
  if (level < 0)
    return gpu::valuesOf(gpu, tensor).address;
  return (isCrd ? gpu::crdOf : gpu::posOf)(gpu, tensor, int(level)).address;
}
