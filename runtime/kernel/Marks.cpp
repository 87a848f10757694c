#include "runtime/kernel/Marks.h"

#include <cstring>

namespace halley::runtime {

static constexpr int64_t blockBytes = 64;

Marks::Marks(Context &context, int64_t size) {
  int64_t bottomBlocks = divideUp(size, blockBytes);
  int64_t middleBlocks = divideUp(bottomBlocks, blockBytes);
  topBlocks = divideUp(middleBlocks, blockBytes);
  storage = context.allocateZeros(bottomBlocks + middleBlocks + topBlocks,
                                  blockBytes);
  tiers[0] = storage.as<std::uint8_t>();
  tiers[1] = tiers[0] + bottomBlocks * blockBytes;
  tiers[2] = tiers[1] + middleBlocks * blockBytes;
}

/// Clears a block of marks, and returns them as bits.
[[gnu::always_inline]] static inline std::uint64_t takeBlock(std::uint8_t *tier,
                                                             int64_t block) {
  using Bytes = std::uint8_t __attribute__((ext_vector_type(blockBytes)));
  using Bits = bool __attribute__((ext_vector_type(blockBytes)));
  Bytes &bytes = reinterpret_cast<Bytes *>(tier)[block];
  Bits bits = __builtin_convertvector(bytes & 1, Bits);
  bytes = 0;
  return __builtin_bit_cast(std::uint64_t, bits);
}

template <class Index>
static int64_t drainTiers(std::array<std::uint8_t *, 3> tiers,
                          int64_t topBlocks, Index *crd) {
  Index *next = crd;
  for (int64_t top = 0; top < topBlocks; ++top)
    for (auto middles = takeBlock(tiers[2], top); middles;
         middles &= middles - 1) {
      int64_t middle = top * blockBytes + std::countr_zero(middles);
      for (auto bottoms = takeBlock(tiers[1], middle); bottoms;
           bottoms &= bottoms - 1) {
        int64_t bottom = middle * blockBytes + std::countr_zero(bottoms);
        for (auto bits = takeBlock(tiers[0], bottom); bits; bits &= bits - 1)
          *next++ = bottom * blockBytes + std::countr_zero(bits);
      }
    }
  return next - crd;
}

int64_t Marks::drain(Words crd) {
  return visitWord(crd.bytes, [&]<class Index>() {
    return drainTiers(tiers, topBlocks, crd.as<Index>());
  });
}

} // namespace halley::runtime
