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

  int rank = 0;
  int64_t count = 0, capacity = 0;
  /// By level.
  std::array<Indices, maxRank> crd;
  Words values;
  Buffer storage;
};

/// Sorts stably, chunk after chunk, and folds entries that coincide. Their
/// coordinates must be in range. Entries that are in order already are only
/// copied.
TensorRef buildFromEntries(Context &context, const Blueprint &blueprint,
                           std::vector<EntryChunk> chunks, Fold fold);

} // namespace halley::runtime
