#pragma once

#include "runtime/support/Range.h"

#include <atomic>
#include <utility>

namespace halley::runtime {

/// AddressSanitizer sees bounds only if no buffer has room to spare.
inline constexpr bool wantsExactBounds = __has_feature(address_sanitizer);

/// A counted reference to memory, which nobody may write once it is shared.
class Buffer {
public:
  /// Whoever provides the memory derives from this, and frees it on deletion.
  struct Storage {
    virtual ~Storage() = default;
    virtual void charge(int64_t /*bytes*/) {}
    virtual void fenceAt(int64_t /*bytes*/) {}

    void *data = nullptr;
    int64_t capacity = 0;
    bool isBorrowed = false;
    std::atomic<int64_t> references = 1;
  };

  Buffer() = default;
  explicit Buffer(Storage *storage) : storage(storage) {}
  Buffer(const Buffer &other) : storage(other.storage) {
    if (storage)
      storage->references.fetch_add(1, std::memory_order_relaxed);
  }
  Buffer(Buffer &&other) noexcept
      : storage(std::exchange(other.storage, nullptr)) {}
  Buffer &operator=(Buffer other) noexcept {
    std::swap(storage, other.storage);
    return *this;
  }
  ~Buffer() {
    if (storage && storage->references.fetch_sub(1) == 1)
      delete storage;
  }

  explicit operator bool() const { return storage != nullptr; }
  void *data() const { return storage ? storage->data : nullptr; }
  template <class T> T *as() const { return static_cast<T *>(data()); }

  /// In bytes; it may be more than was asked for.
  int64_t capacity() const { return storage ? storage->capacity : 0; }

  /// Counts the first `bytes` of reserved memory as in use (see Pool::reserve).
  void charge(int64_t bytes) const { storage->charge(bytes); }

  /// Under AddressSanitizer, only the first `bytes` may be used from now on.
  void fenceAt(int64_t bytes) const {
    if (wantsExactBounds)
      storage->fenceAt(bytes);
  }

  /// The count of references, which is never 1 for memory that is borrowed.
  const std::atomic<int64_t> *references() const {
    static constinit const std::atomic<int64_t> several = 2;
    return storage->isBorrowed ? &several : &storage->references;
  }
  bool isWritable() const { return *references() == 1; }

private:
  Storage *storage = nullptr;
};

} // namespace halley::runtime
