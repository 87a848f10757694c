// An end for AddressSanitizer to guard, where the heap has put none.
#pragma once

#include <algorithm>
#include <cstdint>

#if __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#endif

namespace halley::runtime {

#if __has_feature(address_sanitizer)
/// A few bytes that nobody may touch. Poisoning all the rest of a reservation
/// would take time and memory in proportion to it.
class Fence {
public:
  static constexpr std::int64_t width = 512;

  /// Moves it to `offset` in the `capacity` bytes at `data`.
  void place(void *data, std::int64_t offset, std::int64_t capacity) {
    lift();
    start = static_cast<char *>(data) + offset;
    bytes = std::min(width, capacity - offset);
    __asan_poison_memory_region(start, bytes);
  }
  void lift() const { __asan_unpoison_memory_region(start, bytes); }

private:
  char *start = nullptr;
  std::int64_t bytes = 0;
};
#else
struct Fence {
  static constexpr std::int64_t width = 0;
  void place(void *, std::int64_t, std::int64_t) {}
  void lift() const {}
};
#endif

} // namespace halley::runtime
