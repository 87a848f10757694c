// Lists of entries on the GPU, which every assembled result and conversion goes
// through.
#pragma once

#include "runtime/gpu/Gpu.h"

namespace halley::runtime::gpu {

struct Entries {
  /// Uninitialised.
  Entries(Gpu &gpu, int64_t levels, int64_t count, int64_t valueBytes);

  Array column(int64_t level) const { return columns.from(level * count); }

  int64_t levels, count;
  /// A coordinate for each entry, level after level.
  Vector columns, values;
};

/// Stably, by as many leading columns as there are `sizes`, which bound their
/// coordinates.
Entries sorted(Gpu &gpu, const Entries &entries,
               std::span<const int64_t> sizes);

/// Makes one entry of each run of sorted entries that coincide.
Entries folded(Gpu &gpu, Entries entries, Folding folding);

Entries concatenated(Gpu &gpu, std::span<const Entries> lists);

} // namespace halley::runtime::gpu
