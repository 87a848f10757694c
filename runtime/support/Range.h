#pragma once

#include <cstdint>

namespace halley::runtime {

using std::int64_t;

/// The whole numbers in [begin, end).
struct Range {
  int64_t begin = 0, end = 0;

  int64_t size() const { return end - begin; }
  bool empty() const { return begin == end; }
};

/// Where share number `part` starts when `count` items are split evenly.
inline int64_t splitPoint(int64_t count, int64_t part, int64_t parts) {
  return count / parts * part + count % parts * part / parts;
}

inline Range evenShare(int64_t count, int64_t part, int64_t parts) {
  return {splitPoint(count, part, parts), splitPoint(count, part + 1, parts)};
}

inline int64_t divideUp(int64_t count, int64_t divisor) {
  return count / divisor + (count % divisor != 0);
}

/// More items than any memory holds, yet safe to double.
inline constexpr int64_t tooMany = int64_t(1) << 61;

inline int64_t saturatingProduct(int64_t a, int64_t b) {
  int64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) || product > tooMany ? tooMany
                                                                     : product;
}

/// The first number in `range` that fails `isBefore`, else its end.
template <class Predicate>
int64_t partitionPoint(Range range, Predicate isBefore) {
  while (!range.empty()) {
    int64_t middle = range.begin + range.size() / 2;
    if (isBefore(middle))
      range.begin = middle + 1;
    else
      range.end = middle;
  }
  return range.begin;
}

/// 2^64 over the golden ratio. Its multiples spread evenly over a word.
inline constexpr std::uint64_t goldenRatio = 0x9E3779B97F4A7C15;

} // namespace halley::runtime
