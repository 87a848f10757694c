#include "runtime/memory/Cache.h"

#include "runtime/support/Range.h"
#include "runtime/system/Fork.h"

#include <algorithm>
#include <bit>

namespace halley::runtime {

Cache::Key::Key() {
  constexpr std::size_t usualLength = 32;
  words.reserve(usualLength);
  sources.reserve(usualLength);
}

void Cache::Key::add(std::uint64_t word) {
  words.push_back(word);
  hash = (std::rotl(hash, 29) ^ word) * goldenRatio;
}

void Cache::Key::add(const Buffer &buffer) {
  if (buffer.isBorrowed())
    return spoil();
  add(buffer.stamp());
  sources.push_back(&buffer);
}

std::vector<Cache::Entry> Cache::take(auto isUnwanted) {
  auto unwanted = std::ranges::partition(entries, std::not_fn(isUnwanted));
  std::vector<Entry> taken(std::move_iterator(unwanted.begin()),
                           std::move_iterator(unwanted.end()));
  entries.erase(unwanted.begin(), unwanted.end());
  for (const Entry &entry : taken)
    bytes -= entry.item->bytes;
  return taken;
}

Cache::Found Cache::find(const Key &key) {
  auto lock = lockAgainstFork();
  ++searches;
  for (Entry &entry : entries)
    if (entry.hash == key.hash && entry.words == key.words) {
      entry.lastUse = searches;
      return {entry.item, true};
    }
  bool isRepeat = std::ranges::find(missed, key.hash) != missed.end();
  missed[misses++ % capacity] = key.hash;
  return {nullptr, isRepeat};
}

/// Were items in use to give way, a loop that needs too many would make each
/// anew in every iteration.
void Cache::keep(const Key &key, ItemRef item, int64_t budget) {
  constexpr int64_t recentSearches = 4 * capacity;
  Entry entry{key.hash, key.words, {}, std::move(item), 0};
  for (const Buffer *buffer : key.sources) {
    buffer->markAsKey();
    entry.stamps.push_back(buffer->stamp());
  }
  std::vector<Entry> stale;
  auto lock = lockAgainstFork();
  auto hasRoom = [&] {
    return entries.size() < capacity && bytes + entry.item->bytes <= budget;
  };
  if (!hasRoom())
    stale = take([&](const Entry &old) {
      return searches - old.lastUse > recentSearches;
    });
  if (!hasRoom())
    return;
  std::ranges::move(
      take([&](const Entry &old) { return old.words == key.words; }),
      std::back_inserter(stale));
  entry.lastUse = searches;
  bytes += entry.item->bytes;
  entries.push_back(std::move(entry));
}

void Cache::forget(int64_t stamp) {
  std::vector<Entry> dropped;
  auto lock = lockAgainstFork();
  dropped = take([&](const Entry &entry) {
    return std::ranges::count(entry.stamps, stamp) != 0;
  });
}

void Cache::clear() {
  std::vector<Entry> dropped;
  auto lock = lockAgainstFork();
  dropped = take([](const Entry &) { return true; });
}

} // namespace halley::runtime
