// The product of two small dense blocks, added to a third.
#pragma once

#include "runtime/support/Words.h"

#include <algorithm>
#include <vector>

namespace halley::runtime {

/// c[batch, row, column] += a[batch, row, depth] * b[batch, depth, column]
class BlockProduct {
public:
  BlockProduct(int64_t batch, int64_t rows, int64_t depth, int64_t columns)
      : volume(double(batch) * double(rows) * double(depth) * double(columns)) {
    std::array<Loop, 4> loops{
        {{batch, {rows * depth, depth * columns, rows * columns}},
         {rows, {depth, 0, columns}},
         {depth, {1, columns, 0}},
         {columns, {0, 1, 1}}}};
    // The last loop that runs more than once has no stride above 1.
    for (const Loop &loop : loops) {
      if (loop.size == 1)
        continue;
      std::vector<Offsets> longer;
      for (Offsets start : starts)
        for (int64_t at = 0; at < inner.size; ++at)
          longer.push_back({start.a + at * inner.strides.a,
                            start.b + at * inner.strides.b,
                            start.c + at * inner.strides.c});
      starts = std::move(longer);
      inner = loop;
    }
  }

  template <class T, class Sum>
  void add(const T *a, const T *b, Sum *__restrict c) const {
    auto [byA, byB, byC] = inner.strides;
    for (Offsets start : starts) {
      const T *x = a + start.a, *y = b + start.b;
      Sum *sums = c + start.c;
      if (byC == 0) {
        Sum sum = 0;
        for (int64_t at = 0; at < inner.size; ++at)
          sum += x[at] * y[at];
        *sums += sum;
      } else if (byA == byB) {
        for (int64_t at = 0; at < inner.size; ++at)
          sums[at] += x[at] * y[at];
      } else {
        auto [scale, run] = byA == 0 ? std::pair(*x, y) : std::pair(*y, x);
        for (int64_t at = 0; at < inner.size; ++at)
          sums[at] += scale * run[at];
      }
    }
  }

  /// How many multiplications it takes.
  const double volume;

private:
  struct Offsets {
    int64_t a = 0, b = 0, c = 0;
  };
  struct Loop {
    int64_t size = 1;
    Offsets strides;
  };

  /// Where each run of the innermost loop starts.
  std::vector<Offsets> starts{Offsets{0, 0, 0}};
  Loop inner{1, {0, 0, 0}};
};

} // namespace halley::runtime
