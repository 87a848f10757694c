// Runs a network: a sum of products of several tensors, two at a time.
#include "runtime/context/Statistics.h"
#include "runtime/network/Step.h"

#include <algorithm>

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

static Factor multiplyAll(Context &context, const HalleyNetwork &network,
                          Element element, std::vector<Factor> factors,
                          const Extents &levels) {
  Order order = chooseOrder(context, network);
  if (context.statistics)
    context.statistics->note(describe(network, order));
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
    factors.push_back(
        multiplyFactors(context, element, a, b, kept,
                        at + 2 == order.size() ? &levels : nullptr));
  }
  return std::move(factors.back());
}

HalleyTensor *halley_network(HalleyContext *opaque, HalleySite site,
                             const HalleyNetwork *network, HalleyType code) {
  Context &context = Context::enter(opaque, site);
  TensorType type = TensorType::decode(code);
  std::vector<Factor> factors;
  const int64_t *index = network->indices;
  for (const HalleyTensor *operand :
       std::span(network->operands, network->operandCount)) {
    factors.push_back(loadFactor(context, Tensor::of(operand), index));
    index += Tensor::of(operand).rank();
  }
  Extents levels;
  for (int64_t label : std::span(index, type.rank))
    levels.push_back({label, label < 0 ? 1 : network->sizes[label]});
  return context.adopt(storeFactor(
      context,
      multiplyAll(context, *network, type.element, std::move(factors), levels),
      type, levels));
}

int64_t halley_keeps_order(HalleyContext *opaque, HalleySite site,
                           const HalleyNetwork *network) {
  Order order = chooseOrder(Context::enter(opaque, site), *network);
  return std::equal(order.begin(), order.end(), network->written);
}
