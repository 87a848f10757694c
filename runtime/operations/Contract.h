// Sums of products of two dense arrays, of any rank.
#pragma once

#include "runtime/context/Context.h"

namespace halley::runtime {

struct Extent {
  int64_t label, size;
};

/// In storage order.
using Extents = std::vector<Extent>;

int64_t volumeOf(const Extents &extents);

struct DenseArray {
  Buffer values;
  Extents extents;
};

/// Each label is in two or three of the arrays, once, unless its size is 1.
/// Those not in the result are summed over.
Buffer contract(Context &context, Element element, const DenseArray &left,
                const DenseArray &right, const Extents &result);

} // namespace halley::runtime
