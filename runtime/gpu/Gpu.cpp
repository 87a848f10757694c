#include "runtime/gpu/Gpu.h"

#include "runtime/context/Statistics.h"
#include "runtime/support/Message.h"

namespace halley::runtime::gpu {

const char Gpu::servicesPtx[] = {
#embed HALLEY_DEVICE_SERVICES
    , 0};

Gpu::Gpu(Context &context) : context(context), device(Device::get()) {
  context.awaitDevice = [] { Device::get().await(); };
}

Vector Gpu::allocate(int64_t count, int64_t itemBytes) {
  int64_t bytes = saturatingProduct(std::max<int64_t>(count, 2), itemBytes);
  BlockRef block = bytes < tooMany ? device.tryAllocate(bytes) : nullptr;
  if (!block)
    throw Fault{"out of memory on the GPU: cannot allocate " +
                formatBytes(double(count) * double(itemBytes))};
  return {{block->address, itemBytes}, block};
}

Vector Gpu::filled(int64_t count, int64_t itemBytes, Bits item) {
  Vector vector = allocate(count, itemBytes);
  fill(vector, count, item);
  return vector;
}

void Gpu::upload(Array to, const void *from, int64_t bytes) {
  if (bytes > 0)
    device.upload(to.address, from, bytes);
  if (context.statistics)
    context.statistics->countCopy(bytes, 0);
}

void Gpu::download(void *to, Array from, int64_t bytes) {
  if (bytes > 0)
    device.download(to, from.address, bytes);
  if (context.statistics)
    context.statistics->countCopy(0, bytes);
}

int64_t Gpu::read(Array array, int64_t at) {
  int64_t item = 0;
  download(&item, array.from(at), array.bytes);
  return item;
}

/// The last item, whatever it holds, is added to nothing that is kept.
void Gpu::scan(Array numbers, int64_t count) {
  int64_t length = count + 1, blocks = divideUp(length, usualBlock);
  if (blocks == 1)
    return run(Scan{numbers}, length);
  Vector totals = allocate(blocks);
  run(Scan{numbers, totals}, length);
  scan(totals, blocks - 1);
  run(Spread{numbers, totals}, length);
}

Folding foldingOf(Element element, Fold fold) {
  static_assert(int(Folding::Any) == int(Fold::Any) &&
                int(Folding::And) == int(Fold::And) &&
                int(Folding::Complex) == int(ElementKind::Complex));
  // `any` only moves bits.
  return {Folding::Kind(fold), fold == Fold::Any
                                   ? Folding::Integers
                                   : Folding::Numbers(element.kind)};
}

} // namespace halley::runtime::gpu
