// A *row* is all that lies beneath one coordinate of a tensor's first level. A
// rank's *halo* is the rows that it needs, whichever rank holds them.
#pragma once

#include "runtime/memory/Cache.h"
#include "runtime/ranks/Blocks.h"

namespace halley::runtime {

struct HaloPlan : Cache::Item {
  /// By rank: the rows that this rank needs from it, and that it needs from
  /// this one.
  std::vector<std::vector<Range>> wanted, served;
  int64_t number = 0;
};

/// For every rank to have all `size` rows.
std::shared_ptr<const HaloPlan> planEverything(Group &group, int64_t size);

/// It is made once, and kept until some rank's lists change.
std::shared_ptr<const HaloPlan> planHalo(Context &context, int64_t size,
                                         const HalleyRows &rows);

/// A tensor of the whole sizes, which is right in the wanted rows. A dense
/// one's other rows are address space that is never touched.
TensorRef fetchRows(Context &context, const Tensor &blocked,
                    const HaloPlan &plan);

/// The same, only to be read. A dense block stays where it is if it can, and
/// the other rows are laid around it.
TensorRef surroundWithRows(Context &context, const Tensor &blocked,
                           const HaloPlan &plan);

/// The reverse: this rank's block of the ranks' dense tensors, folded in order.
/// Each holds the fold's identity outside its wanted rows.
TensorRef foldRows(Context &context, const Tensor &partial,
                   const HaloPlan &plan, Fold fold);

} // namespace halley::runtime
