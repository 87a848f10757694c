#include "runtime/support/Fold.h"

#include <algorithm>
#include <array>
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
  if constexpr (fold == Fold::Add)
    return Wrapping<T>(a) + Wrapping<T>(b);
  else if constexpr (fold == Fold::Mul)
    return Wrapping<T>(a) * Wrapping<T>(b);
  else if constexpr (fold == Fold::Min)
    return std::isnan(a) || a <= b ? a : b;
  else if constexpr (fold == Fold::Max)
    return std::isnan(a) || a >= b ? a : b;
  else if constexpr (fold == Fold::And)
    return a != 0 && b != 0;
  else if constexpr (fold == Fold::Or)
    return a != 0 || b != 0;
  else if constexpr (fold == Fold::Any)
    return b;
  else
    static_assert(false, "give the new fold its arithmetic");
}

template <class T, Fold fold> Bits applyToPair(Bits a, Bits b) {
  return toBits(apply<T, fold>(fromBits<T>(a), fromBits<T>(b)));
}

template <class T, Fold fold, class Total>
Bits applyToAll(Bits first, const void *rest, int64_t count, int64_t stride) {
  auto total = Total(fromBits<T>(first));
  for (const auto *next = static_cast<const char *>(rest); count > 0;
       --count, next += stride)
    total = apply<Total, fold>(total, *reinterpret_cast<const T *>(next));
  return toBits(T(total));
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

/// The runs' lengths are hard to predict, so no branch depends on them.
template <class T, Fold fold, class Total>
Bits applyToRuns(const Bits *carried, const std::int32_t *places,
                 const void *values, int64_t count, void *results) {
  // Unlike 0, -0 changes no number that is added to it.
  constexpr Total start =
      fold == Fold::Add ? -Total(0) : identityOf<Total, fold>();
  std::array<Total, Folder::longestRuns> totals;
  int64_t first = places[0], used = places[count - 1] - first + 1;
  std::fill_n(totals.begin(), used, start);
  if (carried)
    totals[0] = fromBits<Total>(*carried);
  for (int64_t at = 0; at < count; ++at) {
    Total &total = totals[places[at] - first];
    total = apply<Total, fold>(total, static_cast<const T *>(values)[at]);
  }
  std::copy_n(totals.begin(), used, static_cast<T *>(results) + first);
  return toBits(totals[used - 1]);
}

template <class T, Fold fold, class Total = T> Folder folderOn() {
  return {toBits(identityOf<T, fold>()), fold == Fold::And || fold == Fold::Or,
          applyToPair<T, fold>,          applyToAll<T, fold, Total>,
          applyToArrays<T, fold>,        applyToRuns<T, fold, Total>};
}

template <Fold fold> Folder folderOn(Element element) {
  auto make = []<class T>() {
    return folderOn<T, fold,
                    std::conditional_t<fold == Fold::Add, SumOf<T>, T>>();
  };
  if constexpr (fold == Fold::Min || fold == Fold::Max)
    return visitOrdered(element, make);
  else
    return visitElement(element, make);
}

} // namespace

Folder Folder::of(Element element, Fold fold) {
  switch (fold) {
  case Fold::Add:
    return folderOn<Fold::Add>(element);
  case Fold::Mul:
    return folderOn<Fold::Mul>(element);
  case Fold::Min:
    return folderOn<Fold::Min>(element);
  case Fold::Max:
    return folderOn<Fold::Max>(element);
  case Fold::And:
    return folderOn<Fold::And>(element);
  case Fold::Or:
    return folderOn<Fold::Or>(element);
  case Fold::Any: // It only moves values.
    return visitWord(element.bytes,
                     []<class Word>() { return folderOn<Word, Fold::Any>(); });
  }
  __builtin_unreachable();
}

} // namespace halley::runtime
