// Runs a network: a sum of products of several tensors, two at a time.
#include "runtime/context/Statistics.h"
#include "runtime/network/Step.h"

#include <algorithm>
#include <cmath>

using namespace halley::runtime;

/// Such as `(A (B C))`.
static std::string describe(const HalleyNetwork &network, const Order &order) {
  std::vector<std::string> names;
  for (std::string_view rest = network.names; !rest.empty();
       rest.remove_prefix(names.back().size() + 1))
    names.emplace_back(rest.substr(0, rest.find(' ')));
  for (std::size_t at = 0; at < order.size(); at += 2)
    names.push_back("(" + names[order[at]] + " " + names[order[at + 1]] + ")");
  return "multiplied as " + names.back();
}

namespace {

class Run {
public:
  Run(Context &context, const HalleyNetwork &network, const TensorType &type)
      : context(context), type(type), order(chooseOrder(context, network)) {
    const int64_t *index = network.indices;
    for (const HalleyTensor *operand :
         std::span(network.operands, network.operandCount)) {
      operands.push_back(loadFactor(context, Tensor::of(operand), index));
      index += Tensor::of(operand).rank();
    }
    for (int64_t label : std::span(index, type.rank))
      levels.push_back({label, label < 0 ? 1 : network.sizes[label]});
    if (context.statistics)
      context.statistics->note(describe(network, order));
  }

  /// A dense result cannot tell zeros from missing entries, unless they meet an
  /// infinity, and that leaves a NaN.
  TensorRef result() {
    TensorRef tensor =
        storeFactor(context, multiplyAll(isDense(type)), type, levels);
    if (hasPadded && hasNan(*tensor))
      return storeFactor(context, multiplyAll(/*mayPad=*/false), type, levels);
    return tensor;
  }

private:
  Factor multiplyAll(bool mayPad) {
    std::vector<Factor> factors = operands;
    for (std::size_t at = 0; at < order.size(); at += 2) {
      Factor a = std::exchange(factors[order[at]], {});
      Factor b = std::exchange(factors[order[at + 1]], {});
      if (a.count == 0 || b.count == 0)
        return {.count = 0};
      Set kept = 0;
      for (const Extent &level : levels)
        kept |= level.label < 0 ? 0 : Set{1} << level.label;
      for (const Factor &other : factors)
        kept |= other.sparseIndices() | other.denseIndices();
      if (mayPad) {
        padIfNearlyFull(a);
        padIfNearlyFull(b);
      }
      factors.push_back(
          multiplyFactors(context, type.element, a, b, kept,
                          at + 2 == order.size() ? &levels : nullptr));
    }
    return std::move(factors.back());
  }

  /// Makes it dense, so that BLAS can take it.
  void padIfNearlyFull(Factor &factor) {
    Extents all;
    for (const Column &column : factor.sparse)
      all.push_back(column.extent);
    int64_t points = volumeOf(all);
    if (all.empty() || points > 2 * factor.count)
      return;
    hasPadded |= points > factor.count;
    all.insert(all.end(), factor.dense.begin(), factor.dense.end());
    factor = {.dense = all,
              .values = storeDensely(context, factor, type.element.bytes, all)};
  }

  bool hasNan(const Tensor &tensor) const {
    std::atomic<bool> found = false;
    visitElement(type.element, [&]<class T>() {
      context.forEachRange(tensor.values.length, 0.25, [&](Range range) {
        const T *values = tensor.valueWords().as<T>();
        int64_t nans = 0;
        for (int64_t at = range.begin; at < range.end; ++at)
          nans |= std::isnan(values[at]);
        if (nans)
          found = true;
      });
    });
    return found;
  }

  Context &context;
  const TensorType &type;
  Order order;
  std::vector<Factor> operands;
  Extents levels;
  bool hasPadded = false;
};

} // namespace

HalleyTensor *halley_network(HalleyContext *opaque, HalleySite site,
                             const HalleyNetwork *network, HalleyType code) {
  Context &context = Context::enter(opaque, site);
  return context.adopt(
      Run(context, *network, TensorType::decode(code)).result());
}

int64_t halley_keeps_order(HalleyContext *opaque, HalleySite site,
                           const HalleyNetwork *network) {
  Order order = chooseOrder(Context::enter(opaque, site), *network);
  return std::equal(order.begin(), order.end(), network->written);
}
