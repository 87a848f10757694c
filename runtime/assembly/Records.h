// Sorting and folding entries whose coordinates are packed into one key.
#pragma once

#include "runtime/support/Fold.h"

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

namespace halley::runtime {

/// `Value` is a HalleySlot if the element fits one, and otherwise Bits.
template <class Key, class Value> struct Record {
  Key key;
  Value value;
};

template <class Key> int significantBits(Key key) {
  constexpr int width = 8 * sizeof(Key);
  return width - __builtin_clzg(key, width);
}

/// The top bits of keys that lie between two bounds, as a bucket's number.
template <class Key> struct LeadingDigit {
  LeadingDigit(Key lowest, Key highest, int bits)
      : lowest(lowest),
        shift(std::max(0, significantBits<Key>(highest - lowest) - bits)),
        buckets((*this)(highest) + 1) {}

  int64_t operator()(Key key) const { return int64_t((key - lowest) >> shift); }

  Key lowest;
  int shift;
  int64_t buckets;
};

/// As many write positions as the first-level cache can keep up with.
inline constexpr int maxDigitBits = 11;

/// Up to this many records are sorted by insertion, with no scratch.
inline constexpr std::size_t fewRecords = 24;

template <class Item> void sortByInsertion(std::span<Item> records) {
  for (std::size_t next = 1; next < records.size(); ++next) {
    Item record = records[next];
    std::size_t at = next;
    for (; at > 0 && record.key < records[at - 1].key; --at)
      records[at] = records[at - 1];
    records[at] = record;
  }
}

/// A stable radix sort from the top digit down. `scratch` is as long as
/// `records`, unless those are few.
template <class Item> void sortRecords(std::span<Item> records, Item *scratch) {
  if (records.size() <= fewRecords)
    return sortByInsertion(records);
  if (std::ranges::is_sorted(records, {}, &Item::key))
    return;
  auto lowest = records[0].key, highest = lowest;
  for (const Item &record : records) {
    lowest = std::min(lowest, record.key);
    highest = std::max(highest, record.key);
  }
  int bits = std::min<int>(maxDigitBits, std::bit_width(records.size()));
  LeadingDigit digit(lowest, highest, bits);

  std::vector<std::size_t> cursors(digit.buckets + 1);
  for (const Item &record : records)
    ++cursors[digit(record.key) + 1];
  std::partial_sum(cursors.begin(), cursors.end(), cursors.begin());
  std::ranges::copy(records, scratch);
  for (const Item &record : std::span(scratch, records.size()))
    records[cursors[digit(record.key)]++] = record;

  // Small buckets are left for one insertion sort over them all.
  std::size_t begin = 0;
  for (std::size_t end : cursors) {
    if (end - begin > fewRecords)
      sortRecords(records.subspan(begin, end - begin), scratch);
    begin = end;
  }
  sortByInsertion(records);
}

/// Leaves one record for each key, at the front, and returns those.
/// start(value) is what a key's first value becomes.
template <class Item, class Start>
std::span<Item> foldRecords(std::span<Item> sorted, const Folder &fold,
                            Start start) {
  std::size_t count = 0;
  for (std::size_t begin = 0, end = 0; begin < sorted.size(); begin = end) {
    Item total = sorted[begin];
    total.value = start(total.value);
    end = begin + 1;
    while (end < sorted.size() && sorted[end].key == total.key)
      ++end;
    if (end - begin > 1)
      total.value = fold.all(total.value, &sorted[begin + 1].value,
                             end - begin - 1, sizeof(Item));
    sorted[count++] = total;
  }
  return sorted.first(count);
}

} // namespace halley::runtime
