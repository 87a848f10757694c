// A tensor is *whole* on every rank, or *blocked*: each rank then holds a range
// of its first level, as an ordinary tensor whose coordinates there start at 0.
#pragma once

#include "runtime/assembly/Sort.h"
#include "runtime/ranks/Group.h"

namespace halley::runtime {

/// By dimension.
Coordinates wholeSizesOf(const Tensor &tensor);
/// The coordinates of the first level that this rank holds.
Range rowsOf(Context &context, const Tensor &tensor);
/// The positions of the entries beneath the tensor's own coordinates `rows`.
Range entriesBeneath(const Tensor &tensor, Range rows);

/// `type`, with indices that hold the coordinates even if it is dense.
TensorType entryTypeFor(TensorType type, const int64_t *sizes);

/// Adds some entries to `chunk`, with `shift` added to their coordinates.
void listEntries(const Tensor &tensor, Range entries, const Coordinates &shift,
                 EntryChunk &chunk);

/// The part of `tensor` with `range` of one level, which then starts at 0.
TensorRef sliceOf(Context &context, const Tensor &tensor, int level,
                  Range range);

/// Shows rank 0 each block in turn, with its first coordinate, or else the
/// whole tensor. All ranks call this, and so does a run that has none.
void forEachBlock(Context &context, const Tensor &tensor,
                  FunctionRef<void(const Tensor &, int64_t first)> visit);

} // namespace halley::runtime
