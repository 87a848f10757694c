#include "runtime/factor/Stack.h"

#include <climits>

namespace halley::runtime {

Stack::Stack(const Tensor &tensor, int batchRank)
    : tensor(tensor), batchRank(batchRank), strides(tensor.strides()),
      rows(tensor.sizes[batchRank]),
      columns(tensor.rank() > batchRank + 1 ? tensor.sizes[batchRank + 1] : 1) {
  for (int dimension = 0; dimension < batchRank; ++dimension)
    count = saturatingProduct(count, tensor.sizes[dimension]);
  if (std::max(rows, columns) > INT_MAX)
    throw Fault{"a matrix of " + std::to_string(rows) + " x " +
                std::to_string(columns) +
                " is too large to factorise: each size must be below 2^31"};
}

Matrix Stack::operator[](int64_t item) const {
  int64_t offset = 0;
  for (int dimension = batchRank - 1; dimension >= 0; --dimension) {
    offset += item % tensor.sizes[dimension] * strides[dimension];
    item /= tensor.sizes[dimension];
  }
  return {tensor.valueWords().from(offset), rows, columns, strides[batchRank],
          tensor.rank() > batchRank + 1 ? strides[batchRank + 1] : 1};
}

void Stack::refuse(const char *function, int64_t item,
                   const std::string &problem, const char *noun) const {
  std::string place;
  for (int dimension = batchRank - 1; dimension >= 0; --dimension) {
    place.insert(0, (dimension > 0 ? ", " : " [") +
                        std::to_string(item % tensor.sizes[dimension]));
    item /= tensor.sizes[dimension];
  }
  throw Fault{std::string(function) + (place.empty() ? ": the " : ": ") + noun +
              place + (place.empty() ? " " : "] of the batch ") + problem};
}

TensorRef Stack::sibling(Context &context, HalleyType type,
                         std::initializer_list<int64_t> sizes) const {
  Coordinates all{};
  std::ranges::copy(sizes, std::copy_n(tensor.sizes, batchRank, all.begin()));
  TensorRef result = Tensor::make(TensorType::decode(type), all.data());
  result->setValues(
      context.allocate(result->entryCount(), result->type.element.bytes));
  return result;
}

} // namespace halley::runtime
