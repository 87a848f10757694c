// Entries in any order.
#pragma once

#include "runtime/assembly/Build.h"

#include <vector>

namespace halley::runtime {

/// Up to `capacity` entries. Coordinates have the type's index width.
struct EntryChunk {
  EntryChunk() = default;
  EntryChunk(Context &context, const TensorType &type, int64_t capacity);

  void append(const int64_t *coordinates, Bits value) {
    for (int level = 0; level < rank; ++level)
      crd[level].set(count, coordinates[level]);
    values.store(count++, value);
  }

  /// Where a tensor whose levels are all dense has that entry.
  int64_t positionIn(const Tensor &dense, int64_t entry) const {
    int64_t position = 0;
    for (int level = 0; level < rank; ++level)
      position = position * dense.levelSize(level) + crd[level][entry];
    return position;
  }

  int rank = 0;
  int64_t count = 0, capacity = 0;
  /// By level.
  std::array<Indices, maxRank> crd;
  Words values;
  Buffer storage;
};

/// The last of `chunks`, or a new one if that has no room for `count` more.
/// Chunks grow geometrically, and a full one is never copied.
inline EntryChunk &chunkWithRoom(Context &context, const TensorType &type,
                                 std::vector<EntryChunk> &chunks,
                                 int64_t count) {
  constexpr int64_t firstChunk = 32, largestChunk = 1 << 20;
  if (!chunks.empty() && chunks.back().count + count <= chunks.back().capacity)
    return chunks.back();
  int64_t usual = chunks.empty()
                      ? firstChunk
                      : std::min(2 * chunks.back().capacity, largestChunk);
  return chunks.emplace_back(context, type, std::max(usual, count));
}

std::vector<EntryChunk> concatenate(std::vector<std::vector<EntryChunk>> lists);

/// Sorts stably, chunk after chunk. Entries that coincide are folded, or
/// without a `fold` stay side by side in one fibre. Their coordinates must be
/// in range. Entries that are in order already are only copied.
Fibres sortEntries(Context &context, const Blueprint &blueprint,
                   std::vector<EntryChunk> chunks, std::optional<Fold> fold);

TensorRef buildFromEntries(Context &context, const Blueprint &blueprint,
                           std::vector<EntryChunk> chunks, Fold fold);

} // namespace halley::runtime
