#pragma once

#include "runtime/support/Range.h"

#include <atomic>
#include <memory>
#include <utility>

namespace halley::runtime {

/// AddressSanitizer sees bounds only if no buffer has room to spare.
inline constexpr bool wantsExactBounds = __has_feature(address_sanitizer);

/// A counted reference to memory, which nobody may write once it is shared.
class Buffer {
public:
  /// A copy of the contents on a GPU, which may be the only one that is up to
  /// date.
  struct Twin {
    virtual ~Twin() = default;
  };

  /// Whoever provides the memory derives from this, and frees it on deletion.
  struct Storage {
    virtual ~Storage() { delete twin; }
    virtual void charge(int64_t /*bytes*/) {}
    virtual void fenceAt(int64_t /*bytes*/) {}
    virtual bool openMargins(int64_t /*before*/, int64_t /*after*/) {
      return false;
    }
    /// The contents that have the stamp are about to go.
    virtual void dropStamp() {}

    void *data = nullptr;
    int64_t capacity = 0;
    bool isBorrowed = false;
    /// Whether a Cache has something that depends on the contents.
    std::atomic<bool> isKey = false;
    std::atomic<int64_t> references = 1, stamp = 0;
    std::atomic<Twin *> twin = nullptr;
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
    if (storage && (storage->references.fetch_sub(1) & ~stampedBit) == 1)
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

  /// Whether so many bytes before and after the capacity can be used from now
  /// on. See Pool::leaveMargins.
  bool openMargins(int64_t before, int64_t after) const {
    return storage->openMargins(before, after);
  }

  bool isBorrowed() const { return storage->isBorrowed; }
  void markAsBorrowed() const { storage->isBorrowed = true; }

  /// A number that stands for these contents, and will stand for no others. The
  /// memory must not be borrowed, as its owner could change it unnoticed.
  int64_t stamp() const {
    static constinit std::atomic<int64_t> latest = 0;
    if (int64_t none = 0; storage->stamp == none) {
      storage->references |= stampedBit;
      storage->stamp.compare_exchange_strong(none, ++latest);
    }
    return storage->stamp;
  }
  void markAsKey() const { storage->isKey = true; }
  void dropStamp() const { storage->dropStamp(); }

  Twin *twin() const { return storage->twin; }
  /// It has none yet.
  void setTwin(std::unique_ptr<Twin> twin) const {
    storage->references |= stampedBit;
    storage->twin = twin.release();
  }
  bool isOnlyReference() const { return (*references() & ~stampedBit) == 1; }

  /// The count of references, which is never 1 for memory that is borrowed or
  /// stamped, or has a twin.
  const std::atomic<int64_t> *references() const {
    static constinit const std::atomic<int64_t> several = 2;
    return storage->isBorrowed ? &several : &storage->references;
  }
  /// Only for the owner of this reference, who is about to write if it may.
  bool isWritable() const {
    if (*references() == (stampedBit | 1)) {
      storage->dropStamp();
      delete storage->twin.exchange(nullptr);
      storage->references = 1;
    }
    return *references() == 1;
  }

private:
  /// Part of the count, so that generated code sees it and asks the runtime
  /// before it writes.
  static constexpr int64_t stampedBit = int64_t(1) << 62;

  Storage *storage = nullptr;
};

} // namespace halley::runtime
