// A contraction of dense tensors as a batch of matrix products.
#include "runtime/operations/Contract.h"

#include "runtime/operations/Multiply.h"
#include "runtime/operations/Permute.h"

#include <algorithm>

namespace halley::runtime {
namespace {

enum Role { Left, Right, Result };
constexpr std::array roles{Left, Right, Result};

/// The dimensions that have one label.
struct Index {
  int64_t label, size;
  /// By role; 0 in a tensor that lacks it.
  std::array<int64_t, roles.size()> strides{};
};

/// Outermost first.
using Group = std::vector<Index *>;

int64_t sizeOf(const Group &group) {
  int64_t size = 1;
  for (const Index *index : group)
    size *= index->size;
  return size;
}

void orderLike(Group &group, Role role) {
  std::ranges::sort(group, std::greater(),
                    [=](const Index *index) { return index->strides[role]; });
}

/// The stride of a group taken as one dimension, if it can be.
std::optional<int64_t> strideOf(const Group &group, Role role) {
  for (std::size_t at = 1; at < group.size(); ++at)
    if (group[at - 1]->strides[role] !=
        group[at]->strides[role] * group[at]->size)
      return std::nullopt;
  return group.empty() ? 1 : group.back()->strides[role];
}

class Contraction {
public:
  Contraction(Context &context, Element element, const DenseArray &left,
              const DenseArray &right, const Extents &result)
      : context(context), element(element), buffers{left.values, right.values} {
    addIndices(Left, left.extents);
    addIndices(Right, right.extents);
    addIndices(Result, result);
    for (Index &index : indices)
      groupOf(index).push_back(&index);
    orderLike(batch, Result);
    chooseOrders();
  }

  Buffer run() {
    Group resultOrder = indicesOfResult();
    for (Role operand : {Left, Right})
      if (!isMatrix(operand))
        buffers[operand] = permuteValues(
            context, buffers[operand], element.bytes, layOutAsMatrix(operand));
    if (!isMatrix(Result))
      layOutAsMatrix(Result);
    buffers[Result] = context.allocate(counts[Result], element.bytes);
    multiply();
    std::vector<Axis> axes;
    for (const Index *index : resultOrder)
      axes.push_back({index->size, index->strides[Result]});
    return permuteValues(context, buffers[Result], element.bytes, axes);
  }

private:
  /// A dimension of size 1 has no bearing on where values lie.
  void addIndices(Role role, const Extents &extents) {
    int64_t stride = counts[role] = volumeOf(extents);
    for (auto [label, size] : extents) {
      if (size == 1)
        continue;
      auto index = std::ranges::find(indices, label, &Index::label);
      if (index == indices.end())
        index = indices.insert(index, {label, size});
      index->strides[role] = stride /= size;
    }
  }

  Group &groupOf(const Index &index) {
    if (!index.strides[Result])
      return depth;
    if (!index.strides[Right])
      return rows;
    return index.strides[Left] ? batch : columns;
  }

  const Group &rowsOf(Role role) const { return role == Right ? depth : rows; }
  const Group &columnsOf(Role role) const {
    return role == Left ? depth : columns;
  }

  bool isMatrix(Role role) const {
    auto rowStride = strideOf(rowsOf(role), role);
    auto columnStride = strideOf(columnsOf(role), role);
    return rowStride && columnStride && (rowStride == 1 || columnStride == 1);
  }

  /// Each group is in two tensors, and may follow the order of either.
  void orderGroups(int choice) {
    orderLike(rows, choice & 1 ? Left : Result);
    orderLike(columns, choice & 2 ? Right : Result);
    orderLike(depth, choice & 4 ? Right : Left);
  }

  void chooseOrders() {
    auto valuesMoved = [&](int choice) {
      orderGroups(choice);
      int64_t moved = 0;
      for (Role role : roles)
        moved += isMatrix(role) ? 0 : counts[role];
      return moved;
    };
    orderGroups(std::ranges::min({0, 1, 2, 3, 4, 5, 6, 7}, {}, valuesMoved));
  }

  /// Gives a tensor the strides of a batch of row-major matrices, and returns
  /// its former axes in that order.
  std::vector<Axis> layOutAsMatrix(Role role) {
    std::vector<Axis> axes;
    int64_t stride = counts[role];
    for (const Group &group : {batch, rowsOf(role), columnsOf(role)})
      for (Index *index : group) {
        stride /= index->size;
        axes.push_back(
            {index->size, std::exchange(index->strides[role], stride)});
      }
    return axes;
  }

  Group indicesOfResult() {
    Group all;
    for (Index &index : indices)
      if (index.strides[Result])
        all.push_back(&index);
    orderLike(all, Result);
    return all;
  }

  Matrix firstMatrix(Role role) const {
    return {{buffers[role].data(), element.bytes},
            sizeOf(rowsOf(role)),
            sizeOf(columnsOf(role)),
            *strideOf(rowsOf(role), role),
            *strideOf(columnsOf(role), role)};
  }

  void multiply() {
    std::array first{firstMatrix(Left), firstMatrix(Right),
                     firstMatrix(Result)};
    multiplyBatch(context, element, sizeOf(batch), [&](int64_t number) {
      std::array matrices = first;
      for (auto at = batch.rbegin(); at != batch.rend();
           number /= (*at++)->size)
        for (Role role : roles)
          matrices[role].values = matrices[role].values.from(
              number % (*at)->size * (*at)->strides[role]);
      return Product{matrices[Left], matrices[Right], matrices[Result]};
    });
  }

  Context &context;
  Element element;
  std::array<Buffer, roles.size()> buffers;
  std::array<int64_t, roles.size()> counts{};
  std::vector<Index> indices;
  Group batch, rows, columns, depth;
};

} // namespace

int64_t volumeOf(const Extents &extents) {
  int64_t volume = 1;
  for (const Extent &extent : extents)
    volume = saturatingProduct(volume, extent.size);
  return volume;
}

Buffer contract(Context &context, Element element, const DenseArray &left,
                const DenseArray &right, const Extents &result) {
  if (volumeOf(left.extents) == 0 || volumeOf(right.extents) == 0 ||
      volumeOf(result) == tooMany)
    return context.allocateZeros(volumeOf(result), element.bytes);
  return Contraction(context, element, left, right, result).run();
}

} // namespace halley::runtime

using namespace halley::runtime;

static Extents extentsOf(const Tensor &tensor, const int64_t *labels) {
  Extents extents;
  for (int level = 0; level < tensor.rank(); ++level)
    extents.push_back(
        {labels[tensor.type.dimensions[level]], tensor.levelSize(level)});
  return extents;
}

HalleyTensor *halley_contract(HalleyContext *opaque, HalleySite site,
                              HalleyTensor *leftHandle,
                              HalleyTensor *rightHandle, HalleyType code,
                              const int64_t *labels) {
  Context &context = Context::enter(opaque, site);
  const Tensor &left = Tensor::of(leftHandle), &right = Tensor::of(rightHandle);
  TensorType type = TensorType::decode(code);
  const int64_t *resultLabels = labels + left.rank() + right.rank();
  Coordinates sizes{};
  for (int dimension = 0; dimension < type.rank; ++dimension) {
    int64_t at =
        std::find(labels, resultLabels, resultLabels[dimension]) - labels;
    sizes[dimension] =
        at < left.rank() ? left.sizes[at] : right.sizes[at - left.rank()];
  }
  TensorRef result = Tensor::make(type, sizes.data());
  result->setValues(contract(
      context, type.element, {left.valuesBuffer(), extentsOf(left, labels)},
      {right.valuesBuffer(), extentsOf(right, labels + left.rank())},
      extentsOf(*result, resultLabels)));
  return context.adopt(std::move(result));
}
