// The values that a gradient's forward pass leaves for its backward pass.
#include "runtime/context/Context.h"

#include <algorithm>

using namespace halley::runtime;

void halley_save(HalleyContext *opaque, HalleySite site, HalleyTensor *tensor) {
  Context::enter(opaque, site)
      .saved.tensors.push_back(Tensor::of(tensor).share());
}

HalleyTensor *halley_restore(HalleyContext *opaque, HalleySite site) {
  Context &context = Context::enter(opaque, site);
  HalleyTensor *tensor = context.adopt(std::move(context.saved.tensors.back()));
  context.saved.tensors.pop_back();
  return tensor;
}

void halley_save_number(HalleyContext *opaque, HalleySite site,
                        const HalleySlot *number) {
  Context &context = Context::enter(opaque, site);
  auto &[tensors, numbers, count] = context.saved;
  if (!numbers || (count + 1) * int64_t{sizeof *number} > numbers.capacity()) {
    Buffer longer = context.allocate(2 * count + 1, sizeof *number);
    std::copy_n(numbers.as<HalleySlot>(), count, longer.as<HalleySlot>());
    numbers = std::move(longer);
  }
  numbers.as<HalleySlot>()[count++] = *number;
}

const HalleySlot *halley_restore_number(HalleyContext *opaque,
                                        HalleySite site) {
  auto &[tensors, numbers, count] = Context::enter(opaque, site).saved;
  return numbers.as<HalleySlot>() + --count;
}
