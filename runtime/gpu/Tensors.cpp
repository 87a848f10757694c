#include "runtime/gpu/Tensors.h"

#include "runtime/gpu/Twins.h"

#include <algorithm>
#include <numeric>

namespace halley::runtime::gpu {

int64_t parentsOf(const Tensor &tensor, int level) {
  if (level-- == 0)
    return 1;
  return hasCrd(tensor.type.kinds[level])
             ? tensor.crd[level].length
             : saturatingProduct(parentsOf(tensor, level),
                                 tensor.levelSize(level));
}

static void setValues(Gpu &gpu, Tensor &tensor, const Vector &values) {
  int64_t count = parentsOf(tensor, tensor.rank());
  tensor.setValues(bufferOf(gpu, values, count), count);
}

TensorRef withOwnValues(Gpu &gpu, const Tensor &tensor) {
  TensorRef copy = tensor.shallowCopy();
  Vector values = gpu.allocate(tensor.values.length, tensor.type.element.bytes);
  gpu.copy(values, valuesOf(gpu, tensor), tensor.values.length);
  setValues(gpu, *copy, values);
  return copy;
}

/// Builds the group of levels that starts at `first`, unless it is shared, and
/// moves `positions` down to it.
static void buildGroup(Gpu &gpu, Tensor &tensor, int first, bool isShared,
                       const Entries &entries, Array positions) {
  int end = groupEnd(tensor.type, first),
      bytes = indexBytes(tensor.type.wideIndices);
  int64_t count = entries.count;
  Vector numbers = gpu.allocate(count + 1);
  if (end == tensor.rank()) {
    gpu.run(Map{numbers}, count + 1);
  } else {
    gpu.run(MarkHeads{numbers, entries.columns, count, end}, count);
    gpu.scan(numbers, count);
  }
  if (!isShared) {
    int64_t heads =
        end == tensor.rank() || count == 0 ? count : gpu.read(numbers, count);
    checkIndexWidth(tensor.type, heads, "an entry count");
    int64_t length = tensor.level(first).posLength(parentsOf(tensor, first));
    Vector pos = gpu.allocate(length, bytes);
    gpu.run(Delimit{pos, positions, numbers, count,
                    isLoose(tensor.type.kinds[first])},
            length);
    tensor.setPos(first, bufferOf(gpu, pos, length), length);
    for (int level = first; level < end; ++level) {
      Vector crd = gpu.allocate(heads, bytes);
      gpu.run(Keep{crd, entries.column(level), numbers}, count);
      tensor.setCrd(level, bufferOf(gpu, crd, heads), heads);
    }
  }
  gpu.run(Map{.to = positions, .from = numbers.from(1), .constant = -1}, count);
}

static TensorRef buildLevels(Gpu &gpu, const Blueprint &blueprint,
                             const Entries &entries, Array positions) {
  TensorRef tensor = Tensor::make(blueprint.type, blueprint.sizes);
  int shared =
      blueprint.pattern && entries.count > 0 ? blueprint.sharedLevels : 0;
  while (shared > 0 && shared < tensor->rank() &&
         isSingleton(tensor->type.kinds[shared]))
    --shared;
  if (shared > 0)
    tensor->shareLevels(*blueprint.pattern, shared);
  for (int level = 0; level < tensor->rank();
       level = groupEnd(tensor->type, level))
    if (isDense(tensor->type.kinds[level]))
      gpu.run(Map{positions,
                  positions,
                  {},
                  tensor->levelSize(level),
                  entries.column(level)},
              entries.count);
    else
      buildGroup(gpu, *tensor, level, level < shared, entries, positions);
  return tensor;
}

TensorRef build(Gpu &gpu, const Blueprint &blueprint, const Entries &entries) {
  Vector positions = gpu.filled(entries.count, sizeof(Word), 0);
  TensorRef tensor = buildLevels(gpu, blueprint, entries, positions);
  Vector values = entries.values;
  if (isDense(tensor->type.kinds[tensor->rank() - 1])) {
    values = gpu.filled(parentsOf(*tensor, tensor->rank()), values.bytes,
                        blueprint.fill);
    gpu.run(Scatter{values, entries.values, positions}, entries.count);
  }
  setValues(gpu, *tensor, values);
  return tensor;
}

/// `levels` has the column for each level of `tensor`.
static Entries entriesOf(Gpu &gpu, const Tensor &tensor,
                         std::span<const int64_t> levels) {
  Entries entries(gpu, tensor.rank(), tensor.values.length,
                  tensor.type.element.bytes);
  gpu.copy(entries.values, valuesOf(gpu, tensor), entries.count);
  Vector positions = gpu.allocate(entries.count);
  gpu.run(Map{positions}, entries.count);
  for (int level = tensor.rank() - 1; level >= 0; --level)
    gpu.run(Climb{entries.column(levels[level]), positions,
                  posOf(gpu, tensor, level), crdOf(gpu, tensor, level),
                  tensor.levelSize(level), parentsOf(tensor, level),
                  isLoose(tensor.type.kinds[level])},
            entries.count);
  return entries;
}

static TensorRef convert(Gpu &gpu, const Tensor &source, const TensorType &type,
                         const int64_t *from) {
  Coordinates sizes{}, byLevel{}, sourceLevels{}, levels{};
  for (int level = 0; level < type.rank; ++level) {
    int dimension = type.dimensions[level];
    byLevel[level] = sizes[dimension] = source.sizes[from[dimension]];
    sourceLevels[level] =
        std::ranges::find(source.type.dimensions, from[dimension]) -
        source.type.dimensions.begin();
    levels[sourceLevels[level]] = level;
  }
  // Entries that agree on the leading levels are in order by the rest, if those
  // keep theirs.
  int unsorted = type.rank - 1;
  while (unsorted > 0 && sourceLevels[unsorted - 1] < sourceLevels[unsorted])
    --unsorted;
  if (unsorted == 0 && type.kinds == source.type.kinds &&
      (isDense(type) || type.wideIndices == source.type.wideIndices)) {
    TensorRef result = Tensor::make(type, sizes.data());
    result->shareLevels(source, type.rank);
    result->setValues(source.valuesBuffer(), source.values.length);
    return result;
  }
  return build(gpu, {type, sizes.data()},
               sorted(gpu, entriesOf(gpu, source, levels),
                      std::span(byLevel).first(isDense(type) ? 0 : unsorted)));
}

} // namespace halley::runtime::gpu

using namespace halley::runtime;
using gpu::Gpu;

HalleyTensor *halley_device_empty(HalleyContext *opaque, HalleySite site,
                                  HalleyType code, const int64_t *sizes) {
  Gpu gpu(opaque, site);
  TensorType type = TensorType::decode(code);
  return gpu.context.adopt(
      build(gpu, {type, sizes}, {gpu, type.rank, 0, type.element.bytes}));
}

HalleyTensor *halley_device_convert(HalleyContext *opaque, HalleySite site,
                                    HalleyTensor *source, HalleyType type,
                                    const int64_t *from) {
  Gpu gpu(opaque, site);
  return gpu.context.adopt(
      convert(gpu, Tensor::of(source), TensorType::decode(type), from));
}

HalleyTensor *halley_device_shift(HalleyContext *opaque, HalleySite site,
                                  HalleyTensor *handle, int64_t level,
                                  int64_t distance, int64_t size) {
  Gpu gpu(opaque, site);
  const Tensor &source = Tensor::of(handle);
  TensorRef result = source.resized(int(level), size);
  gpu::Array from = crdOf(gpu, source, int(level));
  int64_t count = source.crd[level].length;
  gpu::Vector crd = gpu.allocate(count, from.bytes);
  gpu.run(gpu::Map{.to = crd, .from = from, .constant = distance}, count);
  result->setCrd(int(level), bufferOf(gpu, crd, count), count);
  return gpu.context.adopt(std::move(result));
}

/// Gets the values of `tensor` ready to be overwritten, if nobody else can see
/// them.
static bool claim(Gpu &gpu, const Tensor &tensor) {
  if (!gpu.context.holdsAlone(tensor) ||
      !tensor.valuesBuffer().isOnlyReference())
    return false;
  valuesOf(gpu, tensor);
  gpu::willOverwrite(tensor);
  return true;
}

HalleyTensor *halley_device_allocate(HalleyContext *opaque, HalleySite site,
                                     HalleyType type, const int64_t *sizes,
                                     HalleyTensor *pattern,
                                     int64_t sharedLevels,
                                     const HalleySlot *fill,
                                     HalleyTensor *dying) {
  Gpu gpu(opaque, site);
  TensorRef tensor = Tensor::make(TensorType::decode(type), sizes);
  for (int level = int(sharedLevels); level < tensor->rank(); ++level)
    if (tensor->levelSize(level) == 0)
      return halley_device_empty(opaque, site, type, sizes);
  if (pattern)
    tensor->shareLevels(Tensor::of(pattern), int(sharedLevels));
  int64_t count = gpu::parentsOf(*tensor, tensor->rank());
  int bytes = tensor->type.element.bytes;
  if (!fill && dying &&
      Tensor::of(dying).type.element == tensor->type.element &&
      dying->values.length == count && claim(gpu, Tensor::of(dying)))
    tensor->setValues(Tensor::of(dying).valuesBuffer(), count);
  else
    setValues(gpu, *tensor,
              fill ? gpu.filled(count, bytes, loadBits(fill, bytes))
                   : gpu.allocate(count, bytes));
  return gpu.context.adopt(std::move(tensor));
}

HalleyTensor *halley_device_writable(HalleyContext *opaque, HalleySite site,
                                     HalleyTensor *handle) {
  Gpu gpu(opaque, site);
  Tensor &tensor = Tensor::of(handle);
  tensor.settle();
  if (claim(gpu, tensor))
    return handle;
  return gpu.context.adopt(withOwnValues(gpu, *gpu.context.reclaim(handle)));
}

HalleyTensor *halley_device_set_entry(HalleyContext *opaque, HalleySite site,
                                      HalleyTensor *handle,
                                      const int64_t *coordinates,
                                      const HalleySlot *value, int64_t) {
  Gpu gpu(opaque, site);
  Tensor &tensor = Tensor::of(handle);
  const TensorType &type = tensor.type;
  Bits bits = loadBits(value, type.element.bytes);
  if (isDense(type)) {
    int64_t position = std::inner_product(coordinates, coordinates + type.rank,
                                          tensor.strides().begin(), int64_t(0));
    handle = halley_device_writable(opaque, site, handle);
    gpu.fill(valuesOf(gpu, Tensor::of(handle)).from(position), 1, bits);
    return handle;
  }

  // The new entry comes last, and so wins.
  TensorRef consumed = gpu.context.reclaim(handle);
  tensor.settle();
  gpu::Entries added(gpu, type.rank, 1, type.element.bytes);
  std::vector<int64_t> levels, sizes;
  for (int level = 0; level < type.rank; ++level) {
    gpu.fill(added.column(level), 1, coordinates[type.dimensions[level]]);
    levels.push_back(level);
    sizes.push_back(tensor.levelSize(level));
  }
  gpu.fill(added.values, 1, bits);
  gpu::Entries all =
      concatenated(gpu, std::array{entriesOf(gpu, tensor, levels), added});
  return gpu.context.adopt(build(gpu, {type, tensor.sizes},
                                 folded(gpu, sorted(gpu, all, sizes), {})));
}
