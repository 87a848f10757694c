// A network's operands and products, in one form for every format.
#pragma once

#include "runtime/network/Order.h"
#include "runtime/operations/Contract.h"

namespace halley::runtime {

/// How many levels there are down to the last that is not dense.
int sparseLevelCount(const TensorType &type);

/// The coordinate of one index, for each entry of a Factor.
struct Column {
  Extent extent;
  Buffer buffer;
  Indices crd;
};

/// A list of entries, each with a coordinate for every sparse index and a dense
/// block over the others. They are sorted and distinct. A dense tensor has one.
struct Factor {
  std::vector<Column> sparse;
  Extents dense;
  int64_t count = 1;
  Buffer values;

  /// Null unless `index` is sparse.
  const Column *columnOf(int64_t index) const;
  std::vector<const Column *> columnsIn(Set indices) const;
  /// Adds room for `count` coordinates of the index of `like`.
  Indices addColumn(Context &context, const Column &like);
  Set sparseIndices() const;
  Set denseIndices() const;
};

/// Each refers to what it is made from. `indices` has one for each level.
Outline outlineOf(const Factor &factor);
Outline outlineOf(const Tensor &tensor, const int64_t *indices);

/// `indices` has one for each level.
Factor loadFactor(Context &context, const Tensor &tensor,
                  const int64_t *indices);

/// The type is dense, or has a level like COO's for each of the sparse indices
/// and then dense ones. A negative label is a dimension of size 1.
TensorRef storeFactor(Context &context, const Factor &factor,
                      const TensorType &type, const Extents &levels);

/// All its values in the order of `levels`, with zeros where it has no entry.
Buffer storeDensely(Context &context, const Factor &factor, int bytes,
                    const Extents &levels);

/// The factor's values, with each block's indices in another order.
Buffer arrangeBlocks(Context &context, const Factor &factor, int bytes,
                     const Extents &order);

} // namespace halley::runtime
