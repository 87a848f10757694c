#include "python/native/Value.h"

#include "runtime/context/Copy.h"

#include <algorithm>

using namespace halley::runtime;

namespace halley::python {

/// Made as the module loads, since a fork could interrupt a first use. Never
/// destroyed, since a daemon thread may be running when Python exits.
// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
const std::shared_ptr<Engine> &engine = *new std::shared_ptr(makeEngine());

Value::Value(const TensorType &type, const void *slots) : type(type) {
  if (type.rank == 0)
    number = loadBits(slots, type.element.bytes);
  else
    *this = Value(TensorRef(&Tensor::of(std::bit_cast<HalleyTensor *>(
        *static_cast<const HalleySlot *>(slots)))));
}

void Value::appendTo(std::vector<HalleySlot> &slots) const {
  Bits bits = tensor ? toBits<HalleyTensor *>(tensor.get()) : number;
  for (int left = slotCount(type); left > 0; --left, bits >>= 64)
    slots.push_back(bits);
}

HalleyType Value::code() const {
  TensorType plain = type;
  plain.wideIndices &= !isDense(type);
  return plain.encode();
}

static bool lends(const Value *lender, const void *data) {
  const Tensor *tensor = lender->tensor.get();
  return tensor && (tensor->values.data == data ||
                    std::ranges::count(tensor->pos, data, &HalleyArray::data) ||
                    std::ranges::count(tensor->crd, data, &HalleyArray::data));
}

static Buffer resized(Context &context, Indices from, int64_t count,
                      int bytes) {
  Buffer buffer = context.allocate(count, bytes);
  Indices to{buffer.data(), bytes};
  context.forEachRange(count, 1, [&](Range range) {
    for (int64_t at = range.begin; at < range.end; ++at)
      to.set(at, from[at]);
  });
  return buffer;
}

Value Value::rebuilt(bool wideIndices, std::span<const Value *const> lenders,
                     int threads) const {
  RunOptions options{.threads = threads};
  Context context(*engine, options);
  auto keep = [&](const Buffer &buffer, int64_t count, int bytes) {
    bool isLent = std::ranges::any_of(lenders, [&](const Value *lender) {
      return lends(lender, buffer.data());
    });
    return isLent ? copyOf(context, {buffer.data(), bytes}, count) : buffer;
  };
  TensorType newType = type;
  newType.wideIndices = wideIndices;
  auto indices = [&](const Buffer &buffer, int64_t count) {
    checkIndexWidth(newType, count, "an entry count");
    return newType == type ? keep(buffer, count, indexBytes(wideIndices))
                           : resized(context, tensor->indexWords(buffer.data()),
                                     count, indexBytes(wideIndices));
  };

  TensorRef result = Tensor::make(newType, tensor->sizes);
  for (int level = 0; level < type.rank; ++level) {
    if (hasPos(type.kinds[level]))
      result->setPos(
          level, indices(tensor->posBuffer(level), tensor->pos[level].length));
    if (hasCrd(type.kinds[level]))
      result->setCrd(
          level, indices(tensor->crdBuffer(level), tensor->crd[level].length));
  }
  result->setValues(
      keep(tensor->valuesBuffer(), tensor->values.length, type.element.bytes));
  return Value(std::move(result));
}

} // namespace halley::python
