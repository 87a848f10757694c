// Entries on their way to other ranks.
#pragma once

#include "runtime/assembly/Listing.h"
#include "runtime/ranks/Blocks.h"

namespace halley::runtime {

/// Lists what arrives in the order of the ranks, and of each one's sending.
class Inbox {
public:
  /// This rank is going to send `counts[peer]` entries to each.
  Inbox(Context &context, const TensorType &type,
        const std::vector<int64_t> &counts);

  /// Sends the next few to each.
  void exchange(const std::vector<EntryChunk> &outgoing);

  Listing take() && { return std::move(listing); }

private:
  Group &group;
  /// Where each rank's next entry goes.
  std::vector<int64_t> next;
  int64_t total;
  Listing listing;
};

/// Entries with whole tensors' coordinates, which are read several times over.
struct Mail {
  TensorType type;
  int64_t count;
  FunctionRef<EntryChunk(Range)> list;
  /// Says that the entries before this one will not be read again.
  FunctionRef<void(int64_t)> release;
  /// An entry's address is the larger of its coordinates at these levels.
  std::array<int, 2> levels;
};

/// Bounds that give the ranks about equal numbers of entries. In a dense level,
/// a coordinate counts as an entry too.
Bounds balance(Context &context, const Mail &mail, int64_t size);

/// The entries, from all ranks, whose address lies in this rank's block.
Listing deliver(Context &context, const Mail &mail, const Bounds &bounds);

/// The same for the bounds of `size`, which are balanced if they are new. The
/// block's coordinates then start at 0.
Listing deliverToOwners(Context &context, const Mail &mail, int64_t size);

/// This rank's block along `level`, of the tensor that all ranks' entries make.
/// Without a `fold`, no two coincide.
TensorRef buildBlock(Context &context, Blueprint whole, const Mail &mail,
                     std::optional<Fold> fold);

} // namespace halley::runtime
