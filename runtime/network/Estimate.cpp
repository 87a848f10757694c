#include "runtime/network/Estimate.h"

#include <algorithm>
#include <cmath>

namespace halley::runtime {

/// In quarters of a doubling, so that counts which differ little share an
/// order.
static int64_t logarithmOf(double number) {
  return std::llround(4 * std::log2(std::max(number, 1.0)));
}

static double numberOf(int64_t logarithm) {
  return std::exp2(double(logarithm) / 4);
}

Estimator::Estimator(const HalleyNetwork &network,
                     const std::vector<Outline> &outlines)
    : facts(network.sizes, network.sizes + network.indexCount),
      sizes(network.sizes), holders(network.indexCount) {
  Element element = Tensor::of(network.operands[0]).type.element;
  flopCost = traitsOf(element).blasPrefix ? 0.04 : 0.5;
  for (const Outline &outline : outlines) {
    Estimate &operand = operands.emplace_back(Set{1} << operands.size());
    for (int64_t index : outline.sparse)
      operand.sparse |= operand.trailing = Set{1} << index;
    operand.indices = operand.sparse | outline.dense;
    for (Set rest = operand.indices; rest; rest &= rest - 1)
      holders[std::countr_zero(rest)] |= operand.operands;
    int64_t count = logarithmOf(double(outline.count));
    operand.count = numberOf(count);
    facts.insert(facts.end(),
                 {int64_t(operand.indices), int64_t(operand.sparse),
                  int64_t(operand.trailing), count});
  }
  const int64_t *index = network.indices;
  for (const HalleyTensor *operand :
       std::span(network.operands, network.operandCount))
    index += Tensor::of(operand).rank();
  for (int64_t each : std::span(index, network.resultRank))
    result |= each < 0 ? 0 : Set{1} << each;
  facts.insert(facts.end(), {network.indexCount, std::ssize(outlines),
                             int64_t(result), element.encode()});
  measureSkews(outlines);
}

/// The chance that two entries have the same coordinate at `level`. So few are
/// sampled that it shows only where joining on that level would cost several
/// times the entries.
static double chanceOfMeeting(const Outline &outline, int level) {
  std::vector<int64_t> samples(int64_t(std::sqrt(double(outline.count)) / 2));
  for (int64_t number = 0; number < std::ssize(samples); ++number) {
    // The offset keeps the samples out of step with a regular pattern.
    Range stretch = evenShare(outline.count, number, std::ssize(samples));
    samples[number] = outline.coordinate(
        level, stretch.begin + number * number % stretch.size());
  }
  std::ranges::sort(samples);
  // One meeting may be luck.
  double meetings = -1, pairs = 1;
  for (std::size_t at = 1, run = 0; at < samples.size(); pairs += double(at++))
    meetings += double(run = samples[at] == samples[at - 1] ? run + 1 : 0);
  return meetings / pairs;
}

void Estimator::measureSkews(const std::vector<Outline> &outlines) {
  for (std::size_t number = 0; number < outlines.size(); ++number) {
    const Outline &outline = outlines[number];
    for (int level = 0; level < std::ssize(outline.sparse); ++level) {
      Set own = Set{1} << outline.sparse[level];
      auto isSparse = [&](const Estimate &each) { return each.sparse & own; };
      if (std::ranges::count_if(operands, isSparse) < 2)
        continue;
      int64_t ratio =
          logarithmOf(chanceOfMeeting(outline, level) * volume(own));
      skews.push_back({operands[number].operands, own, numberOf(ratio)});
      facts.push_back(ratio);
    }
  }
}

double Estimator::volume(Set indices) const {
  double points = 1;
  for (; indices; indices &= indices - 1)
    points *= double(sizes[std::countr_zero(indices)]);
  return points;
}

/// How many pairs of entries agree on the indices that are sparse in both.
double Estimator::pairsOf(const Estimate &a, const Estimate &b) const {
  Set joined = a.sparse & b.sparse;
  auto skewOf = [&](const Estimate &side) {
    double most = 1;
    for (const Skew &skew : skews)
      if (skew.operand & side.operands && skew.index & joined)
        most = std::max(most, skew.ratio);
    return most;
  };
  // By Cauchy and Schwarz, as if both sides were crowded at the same places.
  double share =
      std::sqrt(skewOf(a) * skewOf(b)) / std::max(1.0, volume(joined));
  return std::min({a.count * b.count * std::min(share, 1.0),
                   a.count * volume(b.sparse & ~joined),
                   b.count * volume(a.sparse & ~joined)});
}

Estimate Estimator::multiply(const Estimate &a, const Estimate &b) const {
  Estimate product{a.operands | b.operands};
  Set all = a.indices | b.indices, sparse = a.sparse | b.sparse;
  product.indices = all & (result | ~(a.indices & b.indices));
  for (Set shared = a.indices & b.indices; shared; shared &= shared - 1)
    if (holders[std::countr_zero(shared)] & ~product.operands)
      product.indices |= shared & -shared;
  product.sparse = product.indices & sparse;

  double pairs = pairsOf(a, b), block = volume(all & ~sparse);
  product.count = std::min(pairs, volume(product.sparse));
  for (const Estimate &side : {a, b})
    if ((product.sparse & ~side.sparse) == 0)
      product.count = std::min(product.count, side.count);

  constexpr double perStep = 500, perProduct = 20, perPair = 2, perFlop = 0.2,
                   perJoinedEntry = 8, perSortedEntry = 24;
  product.cost = a.cost + b.cost + perStep + sizeOf(product);
  if (a.sparse && b.sparse)
    product.cost +=
        pairs * perFlop * block +
        perJoinedEntry * (a.count + b.count + pairs + product.count);
  else if (sparse & a.indices & b.indices)
    product.cost += pairs * (perFlop * block +
                             ((a.trailing | b.trailing) & product.sparse &&
                                      sparse != product.sparse
                                  ? perSortedEntry
                                  : perPair));
  else
    product.cost +=
        pairs * block * flopCost + sizeOf(a) + sizeOf(b) +
        perProduct * volume(a.indices & b.indices & product.indices);
  return product;
}

} // namespace halley::runtime
