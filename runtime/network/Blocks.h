// Sums of products of small dense blocks.
#pragma once

#include "runtime/support/Words.h"

#include <span>

namespace halley::runtime {

/// c[batch, row, column] = a[batch, depth, row] * b[batch, depth, column]
struct BlockShape {
  int64_t batch, rows, depth, columns;

  /// How many multiplications it takes.
  double volume() const {
    return double(batch) * double(rows) * double(depth) * double(columns);
  }
};

/// Where two blocks start, in values.
struct BlockPair {
  int64_t a, b;
};

/// Stores one block in `c` for each of `ends`: the sum of the products of the
/// pairs from the end before, or from 0, up to that end.
void sumProducts(Element element, const BlockShape &shape, const void *a,
                 const void *b, const BlockPair *pairs,
                 std::span<const int64_t> ends, void *c);

} // namespace halley::runtime
