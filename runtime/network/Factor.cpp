#include "runtime/network/Factor.h"

#include "runtime/assembly/Build.h"
#include "runtime/context/Copy.h"
#include "runtime/network/Groups.h"
#include "runtime/operations/Permute.h"

#include <algorithm>

namespace halley::runtime {

int sparseLevelCount(const TensorType &type) {
  int count = type.rank;
  while (count > 0 && isDense(type.kinds[count - 1]))
    --count;
  return count;
}

const Column *Factor::columnOf(int64_t index) const {
  for (const Column &column : sparse)
    if (column.extent.label == index)
      return &column;
  return nullptr;
}

std::vector<const Column *> Factor::columnsIn(Set indices) const {
  std::vector<const Column *> columns;
  for (const Column &column : sparse)
    if (indices >> column.extent.label & 1)
      columns.push_back(&column);
  return columns;
}

Indices Factor::addColumn(Context &context, const Column &like) {
  Buffer crd = context.allocate(count, like.crd.bytes);
  return sparse
      .emplace_back(like.extent, crd, Indices{{crd.data(), like.crd.bytes}})
      .crd;
}

Set Factor::sparseIndices() const {
  Set indices = 0;
  for (const Column &column : sparse)
    indices |= Set{1} << column.extent.label;
  return indices;
}

Set Factor::denseIndices() const {
  Set indices = 0;
  for (const Extent &extent : dense)
    indices |= Set{1} << extent.label;
  return indices;
}

//===-- To and from tensors -----------------------------------------------===//

/// Repeats each coordinate of `level` for the positions beneath it in `last`.
static Buffer expand(Context &context, const Tensor &tensor, int level,
                     int last) {
  Level own = tensor.level(level);
  int64_t positions = tensor.positionCount(level),
          count = tensor.positionCount(last);
  Buffer buffer = context.allocate(count, indexBytes(tensor.type.wideIndices));
  Indices crd = tensor.indexWords(buffer.data());
  std::vector<Level> below;
  for (int at = level + 1; at <= last; ++at)
    below.push_back(tensor.level(at));
  auto firstBeneath = [&](int64_t position) {
    for (const Level &next : below)
      position = next.firstChild(position);
    return position;
  };
  double work = 1 + double(count) / double(positions + 1);
  visitIndex(crd.bytes, [&]<class Index>() {
    context.forEachRange(positions, work, [&](Range range) {
      // Writing a few too many spares most short runs a branch.
      constexpr int64_t few = 12;
      int64_t begin = firstBeneath(range.begin),
              limit = firstBeneath(range.end);
      for (int64_t at = range.begin; at < range.end; ++at) {
        int64_t end = firstBeneath(at + 1);
        Index *run = crd.as<Index>() + begin;
        Index coordinate = !isDense(own.kind) ? own.crd[at]
                           : at < own.size    ? at
                                              : at % own.size;
        if (end <= begin + few && begin + few <= limit)
          std::fill_n(run, few, coordinate);
        else
          std::fill_n(run, end - begin, coordinate);
        begin = end;
      }
    });
  });
  return buffer;
}

Outline outlineOf(const Factor &factor) {
  Outline outline{.dense = factor.denseIndices(),
                  .count = factor.count,
                  .coordinate = [&](int level, int64_t entry) {
                    return factor.sparse[level].crd[entry];
                  }};
  for (const Column &column : factor.sparse)
    outline.sparse.push_back(column.extent.label);
  return outline;
}

Outline outlineOf(const Tensor &tensor, const int64_t *indices) {
  int levels = sparseLevelCount(tensor.type);
  Outline outline{.sparse = {indices, indices + levels},
                  .count = tensor.parentCount(levels)};
  for (int level = levels; level < tensor.rank(); ++level)
    outline.dense |= Set{1} << indices[level];
  outline.coordinate = [&tensor, levels](int level, int64_t position) {
    for (int at = levels - 1; at > level; --at)
      position =
          tensor.level(at).parentOf(position, {0, tensor.parentCount(at)});
    Level own = tensor.level(level);
    return isDense(own.kind) ? position % own.size : own.crd[position];
  };
  return outline;
}

Factor loadFactor(Context &context, const Tensor &tensor,
                  const int64_t *indices) {
  int sparseLevels = sparseLevelCount(tensor.type);
  Factor factor{.count = tensor.parentCount(sparseLevels),
                .values = tensor.valuesBuffer()};
  for (int level = 0; level < tensor.rank(); ++level) {
    Extent extent{indices[level], tensor.levelSize(level)};
    if (level >= sparseLevels) {
      factor.dense.push_back(extent);
      continue;
    }
    bool hasOneEach = hasCrd(tensor.type.kinds[level]) &&
                      tensor.crd[level].length == factor.count;
    Buffer crd = hasOneEach ? tensor.crdBuffer(level)
                            : expand(context, tensor, level, sparseLevels - 1);
    factor.sparse.push_back({extent, crd, tensor.indexWords(crd.data())});
  }
  return factor;
}

/// The axes of a dense array with the `stored` extents, in another order.
static std::vector<Axis> axesOf(const Extents &stored, const Extents &order) {
  std::vector<Axis> axes;
  for (auto [label, size] : order)
    if (auto at = std::ranges::find(stored, label, &Extent::label);
        at != stored.end())
      axes.push_back({size, volumeOf({at + 1, stored.end()})});
  return axes;
}

Buffer arrangeBlocks(Context &context, const Factor &factor, int bytes,
                     const Extents &order) {
  std::vector<Axis> axes = axesOf(factor.dense, order);
  axes.insert(axes.begin(), {factor.count, volumeOf(factor.dense)});
  return permuteValues(context, factor.values, bytes, axes);
}

Buffer storeDensely(Context &context, const Factor &factor, int bytes,
                    const Extents &levels) {
  Extents stored;
  for (const Column &column : factor.sparse)
    stored.push_back(column.extent);
  Buffer values = factor.values;
  int64_t block = volumeOf(factor.dense);
  if (factor.count != volumeOf(stored)) {
    values = context.allocateZeros(saturatingProduct(volumeOf(stored), block),
                                   bytes);
    context.forEachRange(factor.count, double(block), [&](Range range) {
      for (int64_t entry = range.begin; entry < range.end; ++entry) {
        int64_t position = 0;
        for (const Column &column : factor.sparse)
          position = position * column.extent.size + column.crd[entry];
        copyWords(Words{values.data(), bytes}.from(position * block),
                  Words{factor.values.data(), bytes}.from(entry * block),
                  block);
      }
    });
  }
  stored.insert(stored.end(), factor.dense.begin(), factor.dense.end());
  return permuteValues(context, values, bytes, axesOf(stored, levels));
}

/// Items of `length` words each, in the order of the groups' places.
static Buffer inOrderOf(Context &context, const Groups &groups,
                        const Buffer &items, int bytes, int64_t length) {
  if (groups.keepsOrder())
    return items;
  Buffer moved = context.allocate(groups.count * length, bytes);
  context.forEachRange(groups.count, double(length), [&](Range range) {
    for (int64_t at = range.begin; at < range.end; ++at)
      copyWords(Words{moved.data(), bytes}.from(at * length),
                Words{items.data(), bytes}.from(groups.entryAt(at) * length),
                length);
  });
  return moved;
}

TensorRef storeFactor(Context &context, const Factor &factor,
                      const TensorType &type, const Extents &levels) {
  Coordinates sizes{};
  for (int level = 0; level < type.rank; ++level)
    sizes[type.dimensions[level]] = levels[level].size;
  int64_t block = volumeOf(factor.dense);
  if (factor.count == 0 || block == 0)
    return buildFromFibres(context, {type, sizes.data()}, {});
  TensorRef tensor = Tensor::make(type, sizes.data());
  int bytes = type.element.bytes, crdBytes = indexBytes(type.wideIndices);
  if (isDense(type)) {
    tensor->setValues(storeDensely(context, factor, bytes, levels));
    return tensor;
  }

  checkIndexWidth(type, factor.count, "an entry count");
  Buffer pos = context.allocateZeros(2, crdBytes);
  tensor->indexWords(pos.data()).set(1, factor.count);
  tensor->setPos(0, pos);
  std::vector<const Column *> columns;
  for (const Extent &level : levels)
    if (const Column *column = factor.columnOf(level.label))
      columns.push_back(column);
  Groups entries(context, factor, columns);
  if (columns.empty())
    tensor->setCrd(0, context.allocateZeros(1, crdBytes));
  for (int level = 0; level < std::ssize(columns); ++level)
    tensor->setCrd(level, inOrderOf(context, entries, columns[level]->buffer,
                                    crdBytes, 1));
  tensor->setValues(inOrderOf(context, entries,
                              arrangeBlocks(context, factor, bytes, levels),
                              bytes, block));
  return tensor;
}

} // namespace halley::runtime
