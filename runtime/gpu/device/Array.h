// This folder's code runs on the GPU, and its headers are for both sides. They
// include no standard header, as there is none for the GPU.
#pragma once

namespace halley::runtime::gpu {

using Number = long;
using Word = unsigned long;

inline constexpr Number warpSize = 32, usualBlock = 256, largestBlock = 1024;

/// The bits of a value of any element type.
struct Value {
  Number low = 0, high = 0;
};

/// Numbers of 4 or 8 bytes in the GPU's memory, or values of up to 16.
struct Array {
  Word address = 0;
  Number bytes = sizeof(Word);

  explicit operator bool() const { return address != 0; }
  Array from(Number at) const { return {address + at * bytes, bytes}; }

#ifdef __NVPTX__
  template <class T> auto *as() const {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the host sends a number.
    return reinterpret_cast<[[clang::address_space(1)]] T *>(address);
  }
  /// Widened with zeros.
  Number operator[](Number at) const {
    return bytes == 4 ? as<unsigned>()[at] : as<Number>()[at];
  }
  void set(Number at, Number item) const {
    if (bytes == 4)
      as<unsigned>()[at] = item;
    else
      as<Number>()[at] = item;
  }

  bool isWide() const { return bytes == sizeof(Value); }

  Value value(Number at) const {
    return isWide() ? Value{as<Number>()[2 * at], as<Number>()[2 * at + 1]}
                    : Value{(*this)[at]};
  }

  void setValue(Number at, Value value) const {
    set(isWide() ? 2 * at : at, value.low);
    if (isWide())
      set(2 * at + 1, value.high);
  }
#endif
};

#ifdef __NVPTX__
inline unsigned threadInBlock() { return __nvvm_read_ptx_sreg_tid_x(); }
inline Number blockInGrid() { return __nvvm_read_ptx_sreg_ctaid_x(); }
inline Number threadInGrid() {
  return blockInGrid() * __nvvm_read_ptx_sreg_ntid_x() + threadInBlock();
}

/// The first number in [begin, end) that is not `isBefore`, or `end`.
Number bisect(Number begin, Number end, auto isBefore) {
  while (begin < end)
    if (Number middle = begin + (end - begin) / 2; isBefore(middle))
      begin = middle + 1;
    else
      end = middle;
  return begin;
}
#endif

} // namespace halley::runtime::gpu
