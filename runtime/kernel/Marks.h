#pragma once

#include "runtime/host/Context.h"

namespace halley::runtime {

/// A set of coordinates that lists itself in order, with no sort. It has a byte
/// for each coordinate, for each 64 of those, and for each 64 of those in turn:
/// storing a byte, unlike setting a bit, waits for no earlier store.
class Marks {
public:
  /// How many places past its result `drain` may write.
  static constexpr int64_t overrun = 16;

  Marks(Context &context, int64_t size);

  void set(int64_t coordinate) {
    tiers[0][coordinate] = tiers[1][coordinate >> 6] =
        tiers[2][coordinate >> 12] = 1;
  }

  /// Moves the coordinates to `crd`, in order, and counts them.
  int64_t drain(Words crd);

  std::array<std::uint8_t *, 3> tiers;

private:
  int64_t topBlocks;
  Buffer storage;
};

} // namespace halley::runtime
