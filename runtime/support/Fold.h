// How values that land on the same coordinates become one.
#pragma once

#include "runtime/support/Dispatch.h"

namespace halley::runtime {

/// The type of a running total. In a float, a long sum would stop growing.
constexpr Element totalElementOf(Element element, Fold fold) {
  return element == Element::Float && fold == Fold::Add ? Element::Double
                                                        : element;
}

/// A fold on one element type, with its values in slots.
class Folder {
public:
  Folder(Element element, Fold fold);

  HalleySlot operator()(HalleySlot sofar, HalleySlot next) const {
    return combine(sofar, next);
  }

  /// Folds `count` more values, `stride` bytes apart, into `first`. Floats are
  /// added as doubles, and rounded once.
  HalleySlot all(HalleySlot first, const HalleySlot *rest, int64_t count,
                 int64_t stride) const {
    return combineAll(first, rest, count, stride);
  }

  /// What a lone value folds to: itself, but 0 or 1 under `and` and `or`.
  HalleySlot alone(HalleySlot value) const {
    return isLogical ? combine(identity, value) : value;
  }

  /// Folds a part's accumulators into `totals`. One that still holds the
  /// identity changes nothing, which matters for `any`: it has no true one.
  void merge(void *totals, const void *partial, int64_t count) const {
    mergeArrays(totals, partial, count);
  }

  HalleySlot identity = 0;
  bool isLogical;

private:
  HalleySlot (*combine)(HalleySlot, HalleySlot) = nullptr;
  HalleySlot (*combineAll)(HalleySlot, const HalleySlot *, int64_t,
                           int64_t) = nullptr;
  void (*mergeArrays)(void *, const void *, int64_t) = nullptr;
};

} // namespace halley::runtime
