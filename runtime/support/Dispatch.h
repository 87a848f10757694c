// From type codes to C++ types. A visitor is a lambda `[&]<class T>() {...}`.
#pragma once

#include "runtime/Abi.h"
#include "runtime/support/Range.h"

#include <bit>
#include <type_traits>

namespace halley::runtime {

template <class Visitor>
decltype(auto) visitElement(Element element, Visitor &&visitor) {
  switch (element) {
  case Element::Int:
    return visitor.template operator()<std::int32_t>();
  case Element::Long:
    return visitor.template operator()<int64_t>();
  case Element::Float:
    return visitor.template operator()<float>();
  case Element::Double:
    return visitor.template operator()<double>();
  }
  __builtin_unreachable();
}

/// For code that only moves items of 4 or 8 bytes, whatever they mean.
template <class Visitor>
decltype(auto) visitWord(int bytes, Visitor &&visitor) {
  if (bytes == 8)
    return visitor.template operator()<std::uint64_t>();
  return visitor.template operator()<std::uint32_t>();
}

constexpr int elementBytes(Element element) {
  return element == Element::Long || element == Element::Double ? 8 : 4;
}

constexpr int indexBytes(bool isWide) { return isWide ? 8 : 4; }

template <class T>
using WordOf = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;

template <class T> T fromSlot(HalleySlot slot) {
  return std::bit_cast<T>(static_cast<WordOf<T>>(slot));
}

template <class T> HalleySlot toSlot(T value) {
  return std::bit_cast<WordOf<T>>(value);
}

/// Indices or values whose width, 4 or 8 bytes, is known only at run time.
/// Indices are never negative, so both kinds widen with zeros.
struct Words {
  void *data = nullptr;
  int bytes = 0;

  int64_t operator[](int64_t at) const {
    if (bytes == 8)
      return static_cast<const int64_t *>(data)[at];
    return static_cast<const std::uint32_t *>(data)[at];
  }

  void set(int64_t at, std::uint64_t word) const {
    if (bytes == 8)
      static_cast<std::uint64_t *>(data)[at] = word;
    else
      static_cast<std::uint32_t *>(data)[at] = word;
  }

  Words from(int64_t at) const {
    return {static_cast<char *>(data) + at * bytes, bytes};
  }

  template <class T> T *as() const { return static_cast<T *>(data); }
};

} // namespace halley::runtime
