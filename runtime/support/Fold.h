// How values that land on the same coordinates become one.
#pragma once

#include "runtime/support/Words.h"

namespace halley::runtime {

/// The type of a running total. The compiler's ta::totalTypeOf agrees.
constexpr Element totalElementOf(Element element, Fold fold) {
  return fold == Fold::Add ? traitsOf(element).sum() : element;
}

/// A fold on one element type.
struct Folder {
  static Folder of(Element element, Fold fold);

  /// What a lone value folds to: itself, but 0 or 1 under `and` and `or`.
  Bits alone(Bits value) const {
    return isLogical ? combine(identity, value) : value;
  }

  Bits identity;
  bool isLogical;
  Bits (*combine)(Bits sofar, Bits next);
  /// Folds `count` more values, `stride` bytes apart, into `first`. The running
  /// total has its own type, and is rounded once.
  Bits (*all)(Bits first, const void *rest, int64_t count, int64_t stride);
  /// Folds a part's accumulators into `totals`. One that still holds the
  /// identity changes nothing, which matters for `any`: it has no true one.
  void (*merge)(void *totals, const void *partial, int64_t count);

  static constexpr int64_t longestRuns = 1024;
  /// Folds so many `values` at most into `results`, at `places` that rise by 0
  /// or 1, as `alone` and `all` would. Gives the last running total, which is
  /// `carried` into the next call if that starts at the same place.
  Bits (*runs)(const Bits *carried, const std::int32_t *places,
               const void *values, int64_t count, void *results);
};

} // namespace halley::runtime
