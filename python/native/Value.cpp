#include "python/native/Value.h"

#include "runtime/Formats.h"
#include "runtime/context/Copy.h"
#include "runtime/gpu/Tensors.h"
#include "runtime/gpu/Twins.h"

#include <algorithm>

using namespace halley::runtime;

namespace halley::python {

/// Made as the module loads, since a fork could interrupt a first use. Never
/// destroyed, since a daemon thread may be running when Python exits.
// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
const std::shared_ptr<Engine> &engine = *new std::shared_ptr(makeEngine());

Value::Value(const TensorType &type, const void *slots, bool isOnGpu)
    : type(type) {
  if (type.rank == 0)
    number = loadBits(slots, type.element.bytes);
  else
    *this = Value(TensorRef(&Tensor::of(std::bit_cast<HalleyTensor *>(
                      *static_cast<const HalleySlot *>(slots)))),
                  isOnGpu);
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

std::vector<Value> Value::vectors() const {
  std::vector<Value> found;
  auto add = [&](Element element, const Buffer &buffer, int64_t length) {
    TensorRef vector = Tensor::make({.element = element, .rank = 1}, &length);
    vector->setValues(buffer, length);
    found.emplace_back(std::move(vector), isOnGpu);
  };
  for (auto [buffer, length] : tensor->indexArrays())
    add(type.indexElement(), buffer, length);
  add(type.element, tensor->valuesBuffer(), tensor->values.length);
  return found;
}

Value Value::assemble(const std::vector<std::string> &levels,
                      const std::vector<int> &dimensions, bool wideIndices,
                      const std::vector<int64_t> &sizes,
                      const std::vector<const Value *> &vectors) {
  if (levels.size() > maxRank)
    throw Fault{"a tensor's rank is 1 to " + std::to_string(maxRank)};
  TensorType type{.element = vectors.back()->type.element,
                  .rank = int(levels.size())};
  type.wideIndices = wideIndices;
  for (int level = 0; level < type.rank; ++level) {
    type.kinds[level] = LevelKind(std::ranges::find(levelNames, levels[level]) -
                                  std::begin(levelNames));
    type.dimensions[level] = dimensions[level];
  }
  TensorRef tensor = Tensor::make(type, sizes.data());
  auto next = vectors.begin();
  auto take = [&](auto set, auto... level) {
    const Tensor &vector = *(*next++)->tensor;
    std::invoke(set, *tensor, level..., vector.valuesBuffer(), vector.sizes[0]);
  };
  for (int level = 0; level < type.rank; ++level) {
    if (hasPos(type.kinds[level]))
      take(&Tensor::setPos, level);
    if (hasCrd(type.kinds[level]))
      take(&Tensor::setCrd, level);
  }
  take(&Tensor::setValues);
  return {std::move(tensor), std::ranges::any_of(vectors, &Value::isOnGpu)};
}

bool Value::sharesPattern(const Value &other) const {
  TensorType alike = other.type;
  alike.element = type.element;
  auto address = [](const UsedBuffer &array) { return array.first.data(); };
  return tensor && alike == type &&
         std::equal(tensor->sizes, tensor->sizes + type.rank,
                    other.tensor->sizes) &&
         std::ranges::equal(tensor->indexArrays(), other.tensor->indexArrays(),
                            {}, address, address);
}

void Value::fetch() const {
  RunOptions options;
  Context context(*engine, options);
  if (tensor)
    gpu::fetch(context, *tensor);
}

Value Value::onGpu(bool copiesValues) const {
  RunOptions options;
  Context context(*engine, options);
  gpu::Gpu gpu(context);
  for (int level = 0; level < type.rank; ++level) {
    posOf(gpu, *tensor, level);
    crdOf(gpu, *tensor, level);
  }
  valuesOf(gpu, *tensor);
  return Value(
      copiesValues ? gpu::withOwnValues(gpu, *tensor) : tensor->share(), true);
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
  auto isLent = [&](const Buffer &buffer) {
    return std::ranges::any_of(lenders, [&](const Value *lender) {
      return lends(lender, buffer.data());
    });
  };
  // Then it need not leave a GPU.
  if ((wideIndices == type.wideIndices || isDense(type)) &&
      !isLent(tensor->valuesBuffer()) &&
      std::ranges::none_of(tensor->indexArrays(), [&](UsedBuffer array) {
        return isLent(array.first);
      }))
    return Value(tensor->shallowCopy(), isOnGpu);
  gpu::fetch(context, *tensor);
  auto keep = [&](const Buffer &buffer, int64_t count, int bytes) {
    return isLent(buffer) ? copyOf(context, {buffer.data(), bytes}, count)
                          : buffer;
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
  return Value(std::move(result), isOnGpu);
}

} // namespace halley::python
