#include "runtime/tensor/Tensor.h"

#include "runtime/support/Fault.h"

#include <limits>

namespace halley::runtime {

void checkIndexWidth(const TensorType &type, int64_t number, const char *what) {
  if (!type.wideIndices && number > std::numeric_limits<std::int32_t>::max())
    throw Fault{std::string(what) + " of " + std::to_string(number) +
                " is too large for 32-bit indices; use --index-width 64"};
}

TensorRef Tensor::make(const TensorType &type, const int64_t *sizes) {
  TensorRef tensor(new Tensor(type));
  bool hasIndices = !isDense(type);
  for (int dimension = 0; dimension < type.rank; ++dimension) {
    int64_t size = tensor->sizes[dimension] = sizes[dimension];
    if (size < 0)
      throw Fault{"a size of " + std::to_string(size) + " is negative"};
    if (hasIndices)
      checkIndexWidth(type, size, "a size");
  }
  return tensor;
}

void ReleaseTensor::operator()(const Tensor *tensor) const {
  if (--tensor->references == 0)
    delete tensor;
}

TensorRef Tensor::share() const {
  ++references;
  return TensorRef(const_cast<Tensor *>(this));
}

TensorRef Tensor::resized(int level, int64_t size) const {
  Coordinates newSizes = std::to_array(sizes);
  newSizes[type.dimensions[level]] = size;
  TensorRef copy = make(type, newSizes.data());
  copy->shareLevels(*this, rank());
  copy->setValues(valueBuffer, values.length);
  return copy;
}

/// Saturates, so that a product of sizes that overflows is refused as too much
/// memory, unless a later size is 0.
int64_t Tensor::positionCount(int last) const {
  int64_t count = 1;
  for (int at = 0; at <= last; ++at)
    count = isDense(type.kinds[at]) ? saturatingProduct(count, levelSize(at))
                                    : level(at).firstChild(count);
  return count;
}

int64_t Tensor::entriesBefore(int from, int64_t position) const {
  for (int below = from + 1; below < rank(); ++below)
    position = level(below).firstChild(position);
  return position;
}

Coordinates Tensor::strides() const {
  Coordinates strides;
  strides.fill(1);
  for (int level = rank() - 1; level > 0; --level)
    strides[type.dimensions[level - 1]] =
        saturatingProduct(strides[type.dimensions[level]],
                          std::max<int64_t>(levelSize(level), 1));
  return strides;
}

std::vector<UsedBuffer> Tensor::indexArrays() const {
  std::vector<UsedBuffer> arrays;
  for (int level = 0; level < rank(); ++level) {
    if (hasPos(type.kinds[level]))
      arrays.emplace_back(posBuffers[level], pos[level].length);
    if (hasCrd(type.kinds[level]))
      arrays.emplace_back(crdBuffers[level], crd[level].length);
  }
  return arrays;
}

int64_t Tensor::bytes() const {
  int64_t total = values.length * type.element.bytes;
  for (auto [buffer, length] : indexArrays())
    total += length * indexBytes(type.wideIndices);
  return total;
}

void Tensor::setPos(int level, Buffer buffer, std::optional<int64_t> length) {
  pos[level] = {buffer.data(), length ? *length : posLength(level)};
  posBuffers[level] = std::move(buffer);
}

void Tensor::setCrd(int level, Buffer buffer, std::optional<int64_t> length) {
  crd[level] = {buffer.data(), length ? *length : positionCount(level)};
  crdBuffers[level] = std::move(buffer);
}

void Tensor::setValues(Buffer buffer, std::optional<int64_t> length) {
  values = {buffer.data(), length ? *length : entryCount()};
  valueReferences = buffer.references();
  valueBuffer = std::move(buffer);
}

void Tensor::shareLevels(const Tensor &source, int count) {
  for (int level = 0; level < count; ++level) {
    if (hasPos(type.kinds[level]))
      setPos(level, source.posBuffers[level], source.pos[level].length);
    if (hasCrd(type.kinds[level]))
      setCrd(level, source.crdBuffers[level], source.crd[level].length);
  }
}

int Tensor::lazyLevel() const {
  int level = 0;
  while (isDense(type.kinds[level]))
    ++level;
  return level;
}

void Tensor::appendLazily(int64_t parent) {
  int lazy = lazyLevel();
  Level bounds = level(lazy);
  int64_t last = pos[lazy].length - 1, count = bounds.pos[last] + 1;
  bounds.pos.set(last, count);
  bounds.pos.set(bounds.endSlot(parent), count);
  markSettled(parent + 1);
}

void Tensor::markSettled(int64_t parents) {
  int64_t all = parentCount(lazyLevel());
  settledParents = parents == all ? INT64_MAX : parents;
  firstUnsettled = parents == all ? INT64_MAX : parents / (all / levelSize(0));
}

void Tensor::settle(int64_t end) {
  if (end <= settledParents)
    return;
  int lazy = lazyLevel();
  Level bounds = level(lazy);
  int64_t parents = parentCount(lazy), count = bounds.firstChild(parents);
  end = std::min(end, parents);
  for (int64_t slot = bounds.posLength(settledParents);
       slot < bounds.posLength(end); ++slot)
    bounds.pos.set(slot, count);
  markSettled(end);
}

Coordinates Tensor::lastEntry() const {
  Coordinates coordinates{};
  int64_t position = values.length - 1;
  for (int at = rank() - 1; at >= 0; --at) {
    int64_t parents = parentCount(at);
    int64_t parent = level(at).parentOf(
        position,
        {0, at == lazyLevel() ? std::min(parents, settledParents) : parents});
    coordinates[at] = level(at).coordinate(parent, position);
    position = parent;
  }
  return coordinates;
}

} // namespace halley::runtime
