#include "runtime/support/Fold.h"

#include <cmath>
#include <limits>

namespace halley::runtime {
namespace {

template <class T, Fold fold> constexpr T identityOf() {
  using Limits = std::numeric_limits<T>;
  if (fold == Fold::Min)
    return Limits::has_infinity ? Limits::infinity() : Limits::max();
  if (fold == Fold::Max)
    return Limits::has_infinity ? -Limits::infinity() : Limits::min();
  return fold == Fold::Mul || fold == Fold::And;
}

template <class T, Fold fold> T apply(T a, T b) {
  // Integers wrap, which C++ promises only of unsigned ones.
  using Wrapping = std::conditional_t<std::is_integral_v<T>, WordOf<T>, T>;
  switch (fold) {
  case Fold::Add:
    return Wrapping(a) + Wrapping(b);
  case Fold::Mul:
    return Wrapping(a) * Wrapping(b);
  case Fold::Min:
    return std::isnan(a) || a <= b ? a : b;
  case Fold::Max:
    return std::isnan(a) || a >= b ? a : b;
  case Fold::And:
    return a != 0 && b != 0;
  case Fold::Or:
    return a != 0 || b != 0;
  case Fold::Any:
    return b;
  }
}

template <class T, Fold fold>
HalleySlot applyToSlots(HalleySlot a, HalleySlot b) {
  return toSlot(apply<T, fold>(fromSlot<T>(a), fromSlot<T>(b)));
}

template <class T, Fold fold>
HalleySlot applyToAll(HalleySlot first, const HalleySlot *rest, int64_t count,
                      int64_t stride) {
  using Total =
      std::conditional_t<std::is_same_v<T, float> && fold == Fold::Add, double,
                         T>;
  Total total = fromSlot<T>(first);
  for (; count > 0; --count, rest += stride / sizeof(HalleySlot))
    total = apply<Total, fold>(total, fromSlot<T>(*rest));
  return toSlot(T(total));
}

template <class T, Fold fold>
void applyToArrays(void *totals, const void *partial, int64_t count) {
  T *__restrict to = static_cast<T *>(totals);
  const T *from = static_cast<const T *>(partial);
  for (int64_t at = 0; at < count; ++at) {
    T folded = apply<T, fold>(to[at], from[at]);
    to[at] = from[at] == identityOf<T, fold>() ? to[at] : folded;
  }
}

template <Fold candidate = Fold::Add, class Visitor>
void visitFold(Fold fold, Visitor visitor) {
  if (fold == candidate)
    visitor.template operator()<candidate>();
  else if constexpr (candidate != Fold::Any)
    visitFold<Fold(int(candidate) + 1)>(fold, visitor);
}

} // namespace

Folder::Folder(Element element, Fold fold)
    : isLogical(fold == Fold::And || fold == Fold::Or) {
  visitElement(element, [&]<class T>() {
    visitFold(fold, [&]<Fold known>() {
      identity = toSlot(identityOf<T, known>());
      combine = applyToSlots<T, known>;
      combineAll = applyToAll<T, known>;
      mergeArrays = applyToArrays<T, known>;
    });
  });
}

} // namespace halley::runtime
