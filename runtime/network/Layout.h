// How two factors' dense blocks lie, for multiplying them.
#pragma once

#include "runtime/network/Blocks.h"
#include "runtime/network/Factor.h"

namespace halley::runtime {

inline Extents among(const Extents &extents, Set indices) {
  Extents some;
  for (const Extent &extent : extents)
    if (extent.label >= 0 && indices >> extent.label & 1)
      some.push_back(extent);
  return some;
}

inline Extents joined(std::initializer_list<Extents> lists) {
  Extents all;
  for (const Extents &list : lists)
    all.insert(all.end(), list.begin(), list.end());
  return all;
}

/// The indices that are sparse in neither factor, by their parts in a product
/// of matrices.
struct DenseIndices {
  DenseIndices(const Factor &a, const Factor &b, Set kept)
      : batch(among(a.dense, b.denseIndices() & kept)),
        rows(among(a.dense, ~b.denseIndices() & ~b.sparseIndices())),
        depth(among(a.dense, b.denseIndices() & ~kept)),
        columns(among(b.dense, ~a.denseIndices() & ~a.sparseIndices())) {}

  /// In the order of `last`, if that is given.
  Extents ofProduct(const Extents *last) const {
    Extents all = joined({batch, rows, columns});
    return last ? among(*last, Factor{.dense = all}.denseIndices()) : all;
  }

  Extents ofLeft() const { return joined({batch, depth, rows}); }
  Extents ofRight() const { return joined({batch, depth, columns}); }
  BlockShape shape() const {
    return {volumeOf(batch), volumeOf(rows), volumeOf(depth),
            volumeOf(columns)};
  }

  Extents batch, rows, depth, columns;
};

/// A factor's blocks, from which the other's coordinates pick a part.
struct Blocks {
  Blocks(Context &context, int bytes, const Factor &own, const Factor &other,
         const Extents &part)
      : length(volumeOf(own.dense)) {
    Extents picked = among(own.dense, other.sparseIndices());
    values = arrangeBlocks(context, own, bytes, joined({picked, part}));
    int64_t stride = length;
    for (auto [label, size] : picked)
      picks.emplace_back(other.columnOf(label)->crd,
                         stride /= std::max<int64_t>(size, 1));
  }

  int64_t at(int64_t entry, int64_t other) const {
    int64_t offset = entry * length;
    for (const auto &[crd, stride] : picks)
      offset += crd[other] * stride;
    return offset;
  }

  int64_t length;
  Buffer values;
  std::vector<std::pair<Indices, int64_t>> picks;
};

} // namespace halley::runtime
