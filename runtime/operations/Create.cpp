// Tensors whose entries are known in advance, and references to tensors.
#include "runtime/assembly/Build.h"
#include "runtime/context/Copy.h"

using namespace halley::runtime;

void halley_retain(HalleyContext *opaque, HalleySite site,
                   HalleyTensor *tensor) {
  Context::enter(opaque, site).adopt(Tensor::of(tensor).share());
}

/// Keeps the context's site, which a failure of the final flush is charged to.
void halley_release(HalleyContext *opaque, HalleySite, HalleyTensor *tensor) {
  static_cast<Context *>(opaque)->reclaim(tensor);
}

HalleyTensor *halley_empty(HalleyContext *opaque, HalleySite site,
                           HalleyType type, const int64_t *sizes) {
  Context &context = Context::enter(opaque, site);
  return context.adopt(
      buildFromFibres(context, {TensorType::decode(type), sizes}, {}));
}

HalleyTensor *halley_literal(HalleyContext *opaque, HalleySite site,
                             HalleyType type, const int64_t *sizes,
                             const HalleySlot *values) {
  HalleyTensor *tensor =
      halley_allocate(opaque, site, type, sizes, nullptr, 0, nullptr, nullptr);
  Words to = Tensor::of(tensor).valueWords();
  for (int64_t at = 0; at < tensor->values.length; ++at)
    to.store(at, loadBits(values + at * slotCount(to.bytes), to.bytes));
  return tensor;
}

static Buffer valuesFor(Context &context, const Tensor &tensor,
                        const HalleySlot *fill, const Tensor *dying) {
  int64_t count = tensor.entryCount();
  int bytes = tensor.type.element.bytes;
  if (fill)
    return filledBuffer(context, count, bytes, loadBits(fill, bytes));
  if (dying && dying->type.element == tensor.type.element &&
      dying->values.length == count && context.mayOverwrite(*dying))
    return dying->valuesBuffer();
  return context.allocate(count, bytes);
}

HalleyTensor *halley_allocate(HalleyContext *opaque, HalleySite site,
                              HalleyType type, const int64_t *sizes,
                              HalleyTensor *pattern, int64_t sharedLevels,
                              const HalleySlot *fill, HalleyTensor *dying) {
  Context &context = Context::enter(opaque, site);
  TensorRef tensor = Tensor::make(TensorType::decode(type), sizes);
  for (int level = sharedLevels; level < tensor->rank(); ++level)
    if (tensor->levelSize(level) == 0)
      return halley_empty(opaque, site, type, sizes);
  if (pattern)
    tensor->shareLevels(Tensor::of(pattern), sharedLevels);
  tensor->setValues(
      valuesFor(context, *tensor, fill, static_cast<Tensor *>(dying)));
  return context.adopt(std::move(tensor));
}

HalleyTensor *halley_writable(HalleyContext *opaque, HalleySite site,
                              HalleyTensor *handle) {
  Context &context = Context::enter(opaque, site);
  Tensor &tensor = Tensor::of(handle);
  if (context.mayOverwrite(tensor))
    return handle;
  TensorRef consumed = context.reclaim(handle);
  tensor.settle();
  TensorRef copy = tensor.shallowCopy();
  copy->setValues(copyOf(context, tensor.valueWords(), tensor.values.length));
  return context.adopt(std::move(copy));
}

void *halley_list(HalleyContext *opaque, HalleySite site, int64_t which,
                  int64_t kept, int64_t bytes) {
  Context &context = Context::enter(opaque, site);
  if (which >= std::ssize(context.lists))
    context.lists.resize(which + 1);
  Buffer &list = context.lists[which];
  if (!list || kept + bytes > list.capacity()) {
    Buffer longer = context.allocate(2 * kept + bytes, 1);
    std::copy_n(list.as<char>(), kept, longer.as<char>());
    list = std::move(longer);
  }
  return list.as<char>() + kept;
}
