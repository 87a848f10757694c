#include "runtime/network/Order.h"

#include "runtime/context/Memo.h"
#include "runtime/network/Estimate.h"

#include <cmath>

namespace halley::runtime {
namespace {

/// All orders are weighed once this few operands and products are left.
constexpr std::size_t mostForExhaustive = 9;

/// An order in the making.
class Draft {
public:
  explicit Draft(const Estimator &estimator)
      : estimator(&estimator), made(estimator.operands) {
    for (int64_t number = 0; number < std::ssize(made); ++number)
      left.push_back(number);
  }

  /// Gives the product's number.
  int64_t multiply(int64_t a, int64_t b) {
    made.push_back(estimator->multiply(made[a], made[b]));
    order.insert(order.end(), {a, b});
    std::erase(left, a);
    std::erase(left, b);
    return left.emplace_back(std::ssize(made) - 1);
  }

  /// Takes the step with the lowest score, until few are left. An outer product
  /// comes last.
  void multiplyGreedily(auto score) {
    while (left.size() > mostForExhaustive) {
      std::tuple<bool, double, int64_t, int64_t> best{true, INFINITY, left[0],
                                                      left[1]};
      for (int64_t a : left)
        for (int64_t b : left)
          if (bool isOuter = !(made[a].indices & made[b].indices);
              a < b && isOuter <= get<0>(best))
            best = std::min(best, {isOuter,
                                   score(made[a], made[b],
                                         estimator->multiply(made[a], made[b])),
                                   a, b});
      multiply(get<2>(best), get<3>(best));
    }
  }

  /// Finds the cheapest split of each subset of what is left, the small first.
  void finishOptimally() {
    std::vector<int64_t> items = left;
    std::vector<Estimate> best(Set{1} << items.size());
    std::vector<Set> splits(best.size());
    for (Set set = 1; set < best.size(); ++set) {
      best[set] = made[items[std::countr_zero(set)]];
      Set rest = set & (set - 1);
      for (Set part = rest; part; part = (part - 1) & rest) {
        Estimate product = estimator->multiply(best[set ^ part], best[part]);
        if (!splits[set] || product.cost < best[set].cost)
          std::tie(best[set], splits[set]) = std::pair(product, part);
      }
    }
    follow(best.size() - 1, splits, items);
  }

  double cost() const { return made.back().cost; }

  Order order;

private:
  int64_t follow(Set set, const std::vector<Set> &splits,
                 const std::vector<int64_t> &items) {
    if (!splits[set])
      return items[std::countr_zero(set)];
    int64_t first = follow(set ^ splits[set], splits, items);
    return multiply(first, follow(splits[set], splits, items));
  }

  const Estimator *estimator;
  std::vector<Estimate> made;
  /// The numbers of those that no step has used yet.
  std::vector<int64_t> left;
};

Order search(const Estimator &estimator, const Order &written) {
  constexpr double clearlyCheaper = 0.8;
  Draft asWritten(estimator);
  for (std::size_t at = 0; at < written.size(); at += 2)
    asWritten.multiply(written[at], written[at + 1]);
  Order best = written;
  double least = clearlyCheaper * asWritten.cost();

  // No one rule suits every network: shrink the most, or take the cheapest
  // step.
  for (bool shrinks : {true, false}) {
    Draft draft(estimator);
    draft.multiplyGreedily(
        [&](const Estimate &a, const Estimate &b, const Estimate &product) {
          return shrinks ? estimator.sizeOf(product) - estimator.sizeOf(a) -
                               estimator.sizeOf(b)
                         : product.cost - a.cost - b.cost;
        });
    draft.finishOptimally();
    if (draft.cost() < least)
      std::tie(best, least) = std::pair(draft.order, draft.cost());
    if (estimator.operands.size() <= mostForExhaustive)
      break;
  }
  return best;
}

} // namespace

Order chooseOrder(Context &context, const HalleyNetwork &network,
                  const std::vector<Outline> &outlines, const Order &given) {
  Estimator estimator(network, outlines);
  estimator.facts.insert(estimator.facts.end(), given.begin(), given.end());
  return context.orders().recall(estimator.facts,
                                 [&] { return search(estimator, given); });
}

Order withoutStep(const Order &order, std::size_t step) {
  int64_t operands = std::ssize(order) / 2 + 1,
          product = operands + int64_t(step);
  int64_t a = order[2 * step], b = order[2 * step + 1];
  Order rest;
  for (int64_t number : order)
    if (number >= operands)
      rest.push_back(number == product ? operands - 2
                                       : number - 1 - (number > product));
    else if (number != a && number != b)
      rest.push_back(number - (number > a) - (number > b));
  return rest;
}

} // namespace halley::runtime
