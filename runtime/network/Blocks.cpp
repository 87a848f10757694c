#include "runtime/network/Blocks.h"

#include <cstring>
#include <utility>

namespace halley::runtime {
namespace {

/// The terms of a run of neighbouring sums.
template <class T> struct Terms {
  const T *a, *b;
  std::span<const BlockPair> pairs;
};

/// A tile of sums stays in registers while all their terms are added. A side
/// that does not move along the tile has a step of 0.
template <int Width, int StepOfA, int StepOfB, class Sum, class T>
[[gnu::always_inline]] inline void
sumRun(const BlockShape &shape, Terms<T> terms, int64_t length, T *c) {
  for (; length >= Width; length -= Width, c += Width) {
    using Tile = Sum __attribute__((ext_vector_type(Width)));
    using Stored = T __attribute__((ext_vector_type(Width)));
    Tile sums = 0;
    for (int64_t inner = 0; inner < shape.depth; ++inner)
      for (BlockPair pair : terms.pairs) {
        const T *a = terms.a + inner * shape.rows + pair.a;
        const T *b = terms.b + inner * shape.columns + pair.b;
        Stored x = *a, y = *b;
        if constexpr (StepOfA)
          std::memcpy(&x, a, sizeof x);
        if constexpr (StepOfB)
          std::memcpy(&y, b, sizeof y);
        sums +=
            __builtin_convertvector(x, Tile) * __builtin_convertvector(y, Tile);
      }
    Stored rounded = __builtin_convertvector(sums, Stored);
    std::memcpy(c, &rounded, sizeof rounded);
    terms.a += Width * StepOfA;
    terms.b += Width * StepOfB;
  }
  if constexpr (Width > 1)
    if (length > 0)
      sumRun<Width / 2, StepOfA, StepOfB, Sum>(shape, terms, length, c);
}

/// There are no vectors of complex numbers, so these sums go one by one.
template <int Width, int StepOfA, int StepOfB, class Sum, ComplexNumber T>
[[gnu::always_inline]] inline void
sumRun(const BlockShape &shape, Terms<T> terms, int64_t length, T *c) {
  for (int64_t at = 0; at < length; ++at) {
    Sum sum = 0;
    for (int64_t inner = 0; inner < shape.depth; ++inner)
      for (BlockPair pair : terms.pairs)
        sum += Sum(terms.a[at * StepOfA + inner * shape.rows + pair.a]) *
               Sum(terms.b[at * StepOfB + inner * shape.columns + pair.b]);
    c[at] = T(sum);
  }
}

/// Tiles lie along the last of the result's loops that runs more than once.
template <class Sum, class T>
[[gnu::always_inline]] inline void sumAll(BlockShape shape, const T *a,
                                          const T *b, const BlockPair *pairs,
                                          std::span<const int64_t> ends, T *c) {
  constexpr int tile = 32;
  auto [batch, rows, depth, columns] = shape;
  for (int64_t begin = 0; int64_t end : ends) {
    Terms<T> terms{a, b, {pairs + std::exchange(begin, end), pairs + end}};
    if (rows * depth * columns == 1) {
      sumRun<tile, 1, 1, Sum>(shape, terms, batch, std::exchange(c, c + batch));
      continue;
    }
    for (int64_t at = 0; at < batch; ++at, c += rows * columns) {
      if (columns == 1)
        sumRun<tile, 1, 0, Sum>(shape, terms, rows, c);
      for (int64_t row = 0; columns > 1 && row < rows; ++row)
        sumRun<tile, 0, 1, Sum>(shape,
                                Terms<T>{terms.a + row, terms.b, terms.pairs},
                                columns, c + row * columns);
      terms.a += depth * rows;
      terms.b += depth * columns;
    }
  }
}

#ifdef __x86_64__
template <class Sum>
[[gnu::target("avx2,fma")]] void sumWithAvx2(auto... arguments) {
  sumAll<Sum>(arguments...);
}
#endif

} // namespace

void sumProducts(Element element, const BlockShape &shape, const void *a,
                 const void *b, const BlockPair *pairs,
                 std::span<const int64_t> ends, void *c) {
  visitElement(element, [&]<class Number>() {
    using T = Wrapping<Number>;
    using Sum = Wrapping<SumOf<Number>>;
    const auto *left = static_cast<const T *>(a),
               *right = static_cast<const T *>(b);
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
      return sumWithAvx2<Sum>(shape, left, right, pairs, ends,
                              static_cast<T *>(c));
#endif
    sumAll<Sum>(shape, left, right, pairs, ends, static_cast<T *>(c));
  });
}

} // namespace halley::runtime
