#include "runtime/ranks/Blocks.h"

#include "runtime/context/Copy.h"
#include "runtime/tensor/Walk.h"

#include <algorithm>

namespace halley::runtime {

Coordinates wholeSizesOf(const Tensor &tensor) {
  Coordinates sizes = std::to_array(tensor.sizes);
  sizes[tensor.type.dimensions[0]] =
      tensor.wholeSize.value_or(tensor.levelSize(0));
  return sizes;
}

Range rowsOf(Context &context, const Tensor &tensor) {
  if (!tensor.wholeSize)
    return {0, tensor.levelSize(0)};
  Group &group = Group::of(context);
  return blockOf(group.boundsFor(*tensor.wholeSize), group.rank);
}

Range entriesBeneath(const Tensor &tensor, Range rows) {
  Level top = tensor.level(0);
  auto entriesBefore = [&](int64_t row) {
    return tensor.entriesBefore(
        0, isDense(top.kind)
               ? row
               : partitionPoint({0, tensor.positionCount(0)},
                                [&](int64_t at) { return top.crd[at] < row; }));
  };
  return {entriesBefore(rows.begin), entriesBefore(rows.end)};
}

TensorType entryTypeFor(TensorType type, const int64_t *sizes) {
  type.wideIndices |=
      isDense(type) && *std::max_element(sizes, sizes + type.rank) > INT32_MAX;
  return type;
}

void listEntries(const Tensor &tensor, Range entries, const Coordinates &shift,
                 EntryChunk &chunk) {
  Words values = tensor.valueWords();
  forEachEntry(tensor, entries, [&](const int64_t *byLevel, int64_t position) {
    for (int level = 0; level < chunk.rank; ++level)
      chunk.crd[level].set(chunk.count, byLevel[level] + shift[level]);
    chunk.values.store(chunk.count++, values.load(position));
  });
}

static TensorRef sliceOfDense(Context &context, const Tensor &tensor, int level,
                              Range range, const int64_t *sizes) {
  TensorRef slice = Tensor::make(tensor.type, sizes);
  int64_t count = slice->entryCount();
  slice->setValues(context.allocate(count, tensor.type.element.bytes));
  int64_t stride = tensor.strides()[tensor.type.dimensions[level]];
  for (int64_t to = 0, from = range.begin * stride; to < count;
       to += range.size() * stride, from += tensor.levelSize(level) * stride)
    copyWords(slice->valueWords().from(to), tensor.valueWords().from(from),
              range.size() * stride);
  return slice;
}

TensorRef sliceOf(Context &context, const Tensor &tensor, int level,
                  Range range) {
  Coordinates sizes = std::to_array(tensor.sizes), shift{};
  sizes[tensor.type.dimensions[level]] = range.size();
  if (isDense(tensor.type))
    return sliceOfDense(context, tensor, level, range, sizes.data());
  std::vector<EntryChunk> chunks;
  forEachEntry(tensor,
               level == 0 ? entriesBeneath(tensor, range)
                          : Range{0, tensor.entryCount()},
               [&](const int64_t *byLevel, int64_t position) {
                 std::copy_n(byLevel, tensor.rank(), shift.begin());
                 shift[level] -= range.begin;
                 if (shift[level] >= 0 && shift[level] < range.size())
                   chunkWithRoom(context, tensor.type, chunks, 1)
                       .append(shift.data(),
                               tensor.valueWords().load(position));
               });
  return buildFromEntries(context, {tensor.type, sizes.data()},
                          std::move(chunks), Fold::Any);
}

//===-- Blocks, one at a time ---------------------------------------------===//

/// Each array, with an empty one where a level has none.
static std::vector<Parcel> arraysOf(const Tensor &tensor, int peer) {
  int64_t width = indexBytes(tensor.type.wideIndices);
  std::vector<Parcel> arrays;
  for (int level = 0; level < tensor.rank(); ++level)
    for (HalleyArray array : {tensor.pos[level], tensor.crd[level]})
      arrays.push_back({peer, array.data, array.length * width});
  arrays.push_back({peer, tensor.values.data,
                    tensor.values.length * tensor.type.element.bytes});
  return arrays;
}

/// Room for a block like `model`, with the sizes and lengths of `shape`.
static TensorRef makeRoom(Context &context, const Tensor &model,
                          const HalleyTensor &shape) {
  TensorRef block = Tensor::make(model.type, shape.sizes);
  int64_t width = indexBytes(model.type.wideIndices);
  for (int level = 0; level < model.rank(); ++level) {
    int64_t pos = shape.pos[level].length, crd = shape.crd[level].length;
    block->setPos(level, context.allocate(pos, width), pos);
    block->setCrd(level, context.allocate(crd, width), crd);
  }
  block->setValues(
      context.allocate(shape.values.length, model.type.element.bytes),
      shape.values.length);
  return block;
}

void forEachBlock(Context &context, const Tensor &tensor,
                  FunctionRef<void(const Tensor &, int64_t first)> visit) {
  if (context.isFirstRank())
    visit(tensor, 0);
  if (!tensor.wholeSize)
    return;
  Group &group = Group::of(context);
  std::vector<HalleyTensor> shapes = group.gather<HalleyTensor>(tensor);
  for (int peer = 1; peer < group.count; ++peer) {
    if (group.rank > 0) {
      group.transfer(
          group.rank == peer ? arraysOf(tensor, 0) : std::vector<Parcel>(), {});
      continue;
    }
    TensorRef block = makeRoom(context, tensor, shapes[peer]);
    group.transfer({}, arraysOf(*block, peer));
    visit(*block, group.boundsFor(*tensor.wholeSize)[peer]);
  }
}

} // namespace halley::runtime
