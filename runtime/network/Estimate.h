// What a step of a network would cost, and how large its result would be.
#pragma once

#include "runtime/network/Order.h"

namespace halley::runtime {

/// An operand, or a product of some. As a Factor does, it has a dense block at
/// each of `count` points of its sparse indices.
struct Estimate {
  Set operands = 0, indices = 0, sparse = 0;
  double count = 1;
  /// Of all the steps so far, in about nanoseconds.
  double cost = 0;
  /// Of an operand, the index of its last sparse level.
  Set trailing = 0;
};

class Estimator {
public:
  /// `outlines` are of its operands, or of what is left of them after some
  /// steps.
  Estimator(const HalleyNetwork &network, const std::vector<Outline> &outlines);

  Estimate multiply(const Estimate &a, const Estimate &b) const;
  /// How many values it stores.
  double sizeOf(const Estimate &estimate) const {
    return estimate.count * volume(estimate.indices & ~estimate.sparse);
  }

  std::vector<Estimate> operands;
  /// All that the estimates follow from.
  std::vector<int64_t> facts;

private:
  /// How many times more often than by chance two of an operand's entries have
  /// the same coordinate of an index.
  struct Skew {
    Set operand, index;
    double ratio;
  };

  double volume(Set indices) const;
  double pairsOf(const Estimate &a, const Estimate &b) const;
  void measureSkews(const std::vector<Outline> &outlines);

  const int64_t *sizes;
  double flopCost;
  Set result = 0;
  /// By index, the operands that have it.
  std::vector<Set> holders;
  std::vector<Skew> skews;
};

} // namespace halley::runtime
