// Runs a network: a sum of products of several tensors, two at a time.
#include "runtime/network/Step.h"

#include <algorithm>
#include <cmath>

using namespace halley::runtime;

static Order firstOrderOf(Context &context, const HalleyNetwork &network) {
  std::vector<Outline> outlines;
  const int64_t *index = network.indices;
  for (const HalleyTensor *operand :
       std::span(network.operands, network.operandCount)) {
    outlines.push_back(outlineOf(Tensor::of(operand), index));
    index += Tensor::of(operand).rank();
  }
  return chooseOrder(
      context, network, outlines,
      {network.written, network.written + 2 * (network.operandCount - 1)});
}

/// Removes two items, and gives them.
template <class Item>
static std::pair<Item, Item> takeTwo(std::vector<Item> &items, int64_t a,
                                     int64_t b) {
  std::pair taken(std::move(items[a]), std::move(items[b]));
  items.erase(items.begin() + std::max(a, b));
  items.erase(items.begin() + std::min(a, b));
  return taken;
}

namespace {

class Run {
public:
  Run(Context &context, const HalleyNetwork &network, const TensorType &type)
      : context(context), network(network), type(type) {
    const int64_t *index = network.indices;
    for (const HalleyTensor *operand :
         std::span(network.operands, network.operandCount)) {
      operands.push_back(loadFactor(context, Tensor::of(operand), index));
      index += Tensor::of(operand).rank();
    }
    for (int64_t label : std::span(index, type.rank))
      levels.push_back({label, label < 0 ? 1 : network.sizes[label]});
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
  /// The product of two sparse factors is the hardest to estimate, so such
  /// steps go first, and the rest is then ordered anew.
  Factor multiplyAll(bool mayPad) {
    std::vector<Factor> factors = operands;
    std::vector<std::string> names = namesIfNoted();
    for (Order order = firstOrderOf(context, network); !order.empty();) {
      std::optional<std::size_t> sparseStep = findSparseStep(order, factors);
      std::size_t step = sparseStep.value_or(0);
      auto [a, b] = takeTwo(factors, order[2 * step], order[2 * step + 1]);
      if (a.count == 0 || b.count == 0)
        return {.count = 0};
      if (!names.empty()) {
        auto [left, right] =
            takeTwo(names, order[2 * step], order[2 * step + 1]);
        names.push_back(("(" + left).append(" ").append(right).append(")"));
      }
      if (mayPad) {
        padIfNearlyFull(a);
        padIfNearlyFull(b);
      }
      factors.push_back(multiplyFactors(context, type.element, a, b,
                                        keptBeside(factors),
                                        factors.empty() ? &levels : nullptr));
      order = withoutStep(order, step);
      if (sparseStep && factors.size() > 2)
        order = reorder(factors, order);
    }
    if (!names.empty())
      context.note("multiplied as " + names.front());
    return std::move(factors.front());
  }

  std::vector<std::string> namesIfNoted() const {
    std::vector<std::string> names;
    for (std::string_view rest = context.statistics ? network.names : "";
         !rest.empty(); rest.remove_prefix(names.back().size() + 1))
      names.emplace_back(rest.substr(0, rest.find(' ')));
    return names;
  }

  static std::optional<std::size_t>
  findSparseStep(const Order &order, const std::vector<Factor> &factors) {
    auto isSparse = [&](int64_t number) {
      return number < std::ssize(factors) && !factors[number].sparse.empty();
    };
    for (std::size_t at = 0; at < order.size(); at += 2)
      if (isSparse(order[at]) && isSparse(order[at + 1]))
        return at / 2;
    return std::nullopt;
  }

  Order reorder(const std::vector<Factor> &factors, const Order &order) const {
    std::vector<Outline> outlines;
    outlines.reserve(factors.size());
    for (const Factor &factor : factors)
      outlines.push_back(outlineOf(factor));
    return chooseOrder(context, network, outlines, order);
  }

  Set keptBeside(const std::vector<Factor> &others) const {
    Set kept = 0;
    for (const Extent &level : levels)
      kept |= level.label < 0 ? 0 : Set{1} << level.label;
    for (const Factor &other : others)
      kept |= other.sparseIndices() | other.denseIndices();
    return kept;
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
          // NOLINTNEXTLINE(misc-redundant-expression): T may be complex.
          nans |= values[at] != values[at];
        if (nans)
          found = true;
      });
    });
    return found;
  }

  Context &context;
  const HalleyNetwork &network;
  const TensorType &type;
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
  Order order = firstOrderOf(Context::enter(opaque, site), *network);
  return std::equal(order.begin(), order.end(), network->written);
}
