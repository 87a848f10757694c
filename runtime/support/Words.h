// Moving indices and values whose size is known only at run time. A visitor is
// a lambda `[&]<class Word>() {...}`, which gets an unsigned type of that size.
#pragma once

#include "runtime/Abi.h"
#include "runtime/support/Range.h"

#include <bit>
#include <type_traits>

namespace halley::runtime {

/// A value of any element type, padded with zeros. On x86-64 it is aligned to
/// 8 bytes, as a pair of doubles is, where __int128 would need 16.
using Bits = unsigned _BitInt(8 * maxElementBytes);

template <class Visitor>
decltype(auto) visitIndex(int bytes, Visitor &&visitor) {
  if (bytes == 8)
    return visitor.template operator()<std::uint64_t>();
  return visitor.template operator()<std::uint32_t>();
}

/// For values, and for code that moves indices and values alike.
template <class Visitor>
decltype(auto) visitWord(int bytes, Visitor &&visitor) {
  if (bytes == sizeof(Bits)) [[unlikely]]
    return visitor.template operator()<Bits>();
  return visitIndex(bytes, visitor);
}

constexpr int indexBytes(bool isWide) { return isWide ? 8 : 4; }

template <class T>
using WordOf =
    std::conditional_t<sizeof(T) == 4, std::uint32_t,
                       std::conditional_t<sizeof(T) == 8, std::uint64_t, Bits>>;

template <class T> T fromBits(Bits bits) {
  return std::bit_cast<T>(static_cast<WordOf<T>>(bits));
}

template <class T> Bits toBits(T value) {
  return std::bit_cast<WordOf<T>>(value);
}

inline Bits loadBits(const void *from, int bytes) {
  return visitWord(bytes, [&]<class Word>() -> Bits {
    return *static_cast<const Word *>(from);
  });
}

/// An array whose items have `bytes` each.
struct Words {
  void *data = nullptr;
  int bytes = 0;

  Bits load(int64_t at) const {
    return visitWord(bytes,
                     [&]<class Word>() -> Bits { return as<Word>()[at]; });
  }

  void store(int64_t at, Bits bits) const {
    visitWord(bytes, [&]<class Word>() { as<Word>()[at] = bits; });
  }

  Words from(int64_t at) const { return {as<char>() + at * bytes, bytes}; }

  template <class T> T *as() const { return static_cast<T *>(data); }
};

/// A pos or crd array. Indices are never negative, so they widen with zeros.
struct Indices : Words {
  int64_t operator[](int64_t at) const {
    return visitIndex(
        bytes, [&]<class Index>() -> int64_t { return as<Index>()[at]; });
  }

  void set(int64_t at, std::uint64_t index) const {
    visitIndex(bytes, [&]<class Index>() { as<Index>()[at] = index; });
  }

  // NOLINTNEXTLINE(*-shadowing-base-method): only the result's type differs.
  Indices from(int64_t at) const { return {Words::from(at)}; }
};

} // namespace halley::runtime
