#pragma once

#include "runtime/context/Context.h"

namespace halley::runtime {

/// A set of coordinates: a bit for each, and a byte for each 64 words of bits.
/// Adding is two stores, and listing skips empty stretches at once.
class Marks {
public:
  Marks(Context &context, int64_t size)
      : groups(divideUp(size, width * width)), blocks(divideUp(groups, width)),
        storage(context.allocateZeros(groups * 8 + blocks, width)) {}

  std::uint64_t *bits() { return storage.as<std::uint64_t>(); }
  std::uint8_t *bytes() {
    return reinterpret_cast<std::uint8_t *>(bits() + groups * width);
  }

  void set(int64_t coordinate) {
    bits()[coordinate / width] |= std::uint64_t{1} << coordinate % width;
    bytes()[coordinate / (width * width)] = 1;
  }

  /// Empties the set, calling `visit` on its coordinates in order.
  template <class Visitor> [[gnu::always_inline]] void drain(Visitor visit) {
    std::uint64_t *words = bits();
    auto *marks = reinterpret_cast<Vector<std::uint8_t> *>(bytes());
    for (int64_t block = 0; block < blocks; ++block)
      forEachBit(nonzeros(marks[block]), block, [&](int64_t group) {
        bytes()[group] = 0;
        forEachBit(nonzeroWords(words + group * width), group,
                   [&](int64_t word) {
                     forEachBit(std::exchange(words[word], 0), word, visit);
                   });
      });
  }

private:
  static constexpr int64_t width = 64;

  template <class Element>
  using Vector =
      Element __attribute__((ext_vector_type(width), aligned(width)));

  /// One mask instruction for each vector register.
  static std::uint64_t nonzeros(const Vector<std::uint8_t> &elements) {
    using Flags = bool __attribute__((ext_vector_type(width)));
    return __builtin_bit_cast(std::uint64_t,
                              __builtin_convertvector(elements != 0, Flags));
  }

  static std::uint64_t nonzeroWords(const std::uint64_t *words) {
    using Line = std::uint64_t __attribute__((ext_vector_type(8)));
    using Flags = bool __attribute__((ext_vector_type(8)));
    std::uint64_t found = 0;
    for (int line = 0; line < width / 8; ++line) {
      Line eight = reinterpret_cast<const Line *>(words)[line];
      found |= std::uint64_t{__builtin_bit_cast(
                   std::uint8_t, __builtin_convertvector(eight != 0, Flags))}
               << 8 * line;
    }
    return found;
  }

  template <class Visitor>
  [[gnu::always_inline]] static void
  forEachBit(std::uint64_t set, int64_t number, const Visitor &visit) {
    for (; set; set &= set - 1)
      visit(number * width + std::countr_zero(set));
  }

  int64_t groups, blocks;
  Buffer storage;
};

} // namespace halley::runtime
