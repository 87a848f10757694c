#pragma once

#include "runtime/support/FunctionRef.h"
#include "runtime/tensor/Tensor.h"

#include <span>

namespace halley::runtime {

/// Where the run of items that agree with the first of `items` in every one of
/// the `crd` arrays ends.
int64_t runEnd(std::span<const Indices> crd, Range items);

/// `prefix` has the coordinates of all levels but the last. `entries` are
/// positions of the last level, and never empty. `parent` is what that level's
/// Level::coordinate takes.
using FibreVisitor =
    FunctionRef<void(const int64_t *prefix, int64_t parent, Range entries)>;

/// Visits, in storage order, the fibres that meet `entries`, cut to fit it, so
/// that threads can each walk a range of their own.
void forEachFibre(const Tensor &tensor, Range entries, FibreVisitor visit);

/// Calls visit(coordinates by level, position) for `entries`, in storage order.
template <class Visitor>
void forEachEntry(const Tensor &tensor, Range entries, Visitor visit) {
  int last = tensor.rank() - 1;
  Level leaves = tensor.level(last);
  forEachFibre(tensor, entries,
               [&](const int64_t *prefix, int64_t parent, Range fibre) {
                 Coordinates coordinates;
                 for (int level = 0; level < last; ++level)
                   coordinates[level] = prefix[level];
                 for (int64_t at = fibre.begin; at < fibre.end; ++at) {
                   coordinates[last] = leaves.coordinate(parent, at);
                   visit(coordinates.data(), at);
                 }
               });
}

} // namespace halley::runtime
