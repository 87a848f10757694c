// Entries in the order in which a file lists them, or other ranks send them.
#pragma once

#include "runtime/assembly/Sort.h"

namespace halley::runtime {

/// Each level's coordinates, and the values, lie in a buffer of their own, so
/// that a tensor can take over the last two as they are.
class Listing {
public:
  /// Sets aside address space, but no memory, for `expectedCount` entries.
  Listing(Context &context, const TensorType &type, int64_t expectedCount);

  /// Makes room in `entries` for `count` more.
  void makeRoom(int64_t count);
  void append(const EntryChunk &chunk);

  /// Copies `chunk`, which may be a slice of this listing, to `position`.
  void overwrite(int64_t position, const EntryChunk &chunk);
  /// A view, which owns nothing.
  EntryChunk slice(Range range) const;

  /// Gives the system the memory of the entries before `end`.
  void discard(int64_t end);
  /// Gives up all arrays, and returns the last level's and the values.
  Fibres takeLeaves() &&;

  EntryChunk entries;

private:
  /// Calls visit(buffer, its words in `entries`) for each array.
  void forEachArray(FunctionRef<void(Buffer &, Words &)> visit);
  void grow(int64_t wanted, int64_t needed);

  Context &context;
  std::array<Buffer, maxRank> crd;
  Buffer values;
};

} // namespace halley::runtime
