// In which order to multiply a network's operands, two at a time.
#pragma once

#include "runtime/context/Context.h"

#include <functional>

namespace halley::runtime {

/// A bit for each index, or for each operand.
using Set = std::uint64_t;

/// Two numbers for each step: what it multiplies. The operands are numbered
/// first, and then the steps' results.
using Order = std::vector<int64_t>;

/// What the choice of an order needs to know of an operand or a product.
struct Outline {
  /// Its indices. The sparse ones are by level.
  std::vector<int64_t> sparse;
  Set dense = 0;
  int64_t count = 0;
  /// Takes a sparse level and an entry.
  std::function<int64_t(int, int64_t)> coordinate;
};

/// The `given` order, unless the sizes and entry counts show another to be
/// clearly cheaper.
Order chooseOrder(Context &context, const HalleyNetwork &network,
                  const std::vector<Outline> &outlines, const Order &given);

/// What is left of `order` after one step, whose product becomes the last
/// operand.
Order withoutStep(const Order &order, std::size_t step);

} // namespace halley::runtime
