#pragma once

#include "runtime/host/Context.h"

namespace halley::runtime {

/// A set of coordinates that lists itself in order, with no sort. It has a byte
/// for each coordinate, for each 64 of those, and for each 64 of those in turn:
/// storing a byte, unlike setting a bit, waits for no earlier store.
class Marks {
public:
  Marks(Context &context, int64_t size) {
    int64_t bottomBlocks = divideUp(size, blockBytes);
    int64_t middleBlocks = divideUp(bottomBlocks, blockBytes);
    topBlocks = divideUp(middleBlocks, blockBytes);
    storage = context.allocateZeros(bottomBlocks + middleBlocks + topBlocks,
                                    blockBytes);
    tiers[0] = storage.as<std::uint8_t>();
    tiers[1] = tiers[0] + bottomBlocks * blockBytes;
    tiers[2] = tiers[1] + middleBlocks * blockBytes;
  }

  void set(int64_t coordinate) {
    tiers[0][coordinate] = tiers[1][coordinate >> 6] =
        tiers[2][coordinate >> 12] = 1;
  }

  /// Empties the set, calling `visit` on its coordinates in order.
  template <class Visitor> [[gnu::always_inline]] void drain(Visitor visit) {
    auto [bottom, middle, top] = tiers;
    for (int64_t block = 0; block < topBlocks; ++block)
      drainBlock(top, block, [&](int64_t middleBlock) {
        drainBlock(middle, middleBlock, [&](int64_t bottomBlock) {
          drainBlock(bottom, bottomBlock, visit);
        });
      });
  }

  std::array<std::uint8_t *, 3> tiers;

private:
  static constexpr int64_t blockBytes = 64;

  /// The conversion to bits is one mask instruction for each vector register.
  template <class Visitor>
  static void drainBlock(std::uint8_t *tier, int64_t block,
                         const Visitor &visit) {
    using Bytes = std::uint8_t __attribute__((ext_vector_type(blockBytes)));
    using Bits = bool __attribute__((ext_vector_type(blockBytes)));
    Bytes &bytes = reinterpret_cast<Bytes *>(tier)[block];
    auto bits = __builtin_bit_cast(std::uint64_t,
                                   __builtin_convertvector(bytes & 1, Bits));
    bytes = 0;
    for (; bits; bits &= bits - 1)
      visit(block * blockBytes + std::countr_zero(bits));
  }

  int64_t topBlocks;
  Buffer storage;
};

} // namespace halley::runtime
