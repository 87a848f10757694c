// What has been worked out from some buffers, kept for as long as they all stay
// unchanged. It holds no reference to them.
#pragma once

#include "runtime/memory/Buffer.h"

#include <array>
#include <memory>
#include <vector>

namespace halley::runtime {

/// Any thread may use it.
class Cache {
public:
  /// All that an item depends on.
  class Key {
  public:
    Key();
    void add(std::uint64_t word);
    /// The buffer must outlive the key.
    void add(const Buffer &buffer);
    /// For something that might change unnoticed.
    void spoil() { isSpoilt = true; }

    bool isUsable() const { return !isSpoilt; }
    const std::vector<const Buffer *> &buffers() const { return sources; }

  private:
    friend Cache;
    std::vector<std::uint64_t> words;
    std::vector<const Buffer *> sources;
    std::uint64_t hash = 0;
    bool isSpoilt = false;
  };

  struct Item {
    virtual ~Item() = default;
    /// The memory that it keeps alive.
    int64_t bytes = 0;
  };
  using ItemRef = std::shared_ptr<const Item>;

  struct Found {
    ItemRef item;
    /// Whether someone has lately asked for the same.
    bool isRepeat;
  };
  Found find(const Key &key);

  /// In place of any other item for `key`. It is dropped if items in recent use
  /// leave it no room within `budget` bytes.
  void keep(const Key &key, ItemRef item, int64_t budget);
  /// Drops what depends on the contents with this stamp.
  void forget(int64_t stamp);
  void clear();

private:
  struct Entry {
    std::uint64_t hash;
    std::vector<std::uint64_t> words;
    std::vector<int64_t> stamps;
    ItemRef item;
    int64_t lastUse;
  };

  /// An item's buffers may be keys too, so the caller frees these after it
  /// unlocks.
  std::vector<Entry> take(auto isUnwanted);

  static constexpr std::size_t capacity = 256;
  std::vector<Entry> entries;
  /// The hashes of the last keys that were not found.
  std::array<std::uint64_t, capacity> missed{};
  int64_t searches = 0, misses = 0, bytes = 0;
};

} // namespace halley::runtime
