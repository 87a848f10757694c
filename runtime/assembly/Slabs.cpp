#include "runtime/assembly/Slabs.h"

#include "runtime/assembly/Scan.h"

#include <algorithm>

namespace halley::runtime {
namespace {

constexpr int slabCount = 32;
constexpr std::size_t samplesPerSlab = 32;
/// In innermost iterations.
constexpr double entryWork = 4;

/// Tells an entry's slab from the leading 64 bits of its coordinates. The cuts
/// come from a sample, so that slabs are alike however the entries are spread.
class Splitter {
public:
  Splitter(const Blueprint &blueprint, const EntryChunk &entries)
      : entries(entries) {
    for (int level = 0, bitsLeft = 64; level < entries.rank; ++level) {
      int bits = std::bit_width<std::uint64_t>(
          blueprint.sizes[blueprint.type.dimensions[level]] - 1);
      keptBits[level] = std::min(bits, bitsLeft);
      droppedBits[level] = bits - keptBits[level];
      bitsLeft -= keptBits[level];
    }
    std::array<std::uint64_t, slabCount * samplesPerSlab> samples;
    for (int at = 0; at < std::ssize(samples); ++at)
      samples[at] = key(splitPoint(entries.count, at, samples.size()));
    std::ranges::sort(samples);
    for (int slab = 0; slab < slabCount; ++slab)
      firstKeys[slab] = samples[slab * samplesPerSlab];
  }

  int findSlab(int64_t position) const {
    std::uint64_t wanted = key(position);
    int slab = 0;
    for (int step = slabCount / 2; step > 0; step /= 2)
      slab += step * __builtin_unpredictable(firstKeys[slab + step] <= wanted);
    return slab;
  }

private:
  std::uint64_t key(int64_t position) const {
    std::uint64_t key = 0;
    for (int level = 0; level < entries.rank; ++level)
      key = key << keptBits[level] |
            entries.crd[level][position] >> droppedBits[level];
    return key;
  }

  const EntryChunk &entries;
  std::array<int, maxRank> keptBits, droppedBits;
  std::array<std::uint64_t, slabCount> firstKeys;
};

/// A stable counting sort by slab. It moves four bytes of every entry at a
/// time, so it needs only five bytes an entry of its own.
class Dealer {
public:
  Dealer(Context &context, const Splitter &splitter, int64_t count,
         int64_t *starts)
      : context(context), count(count),
        lanes(context.threadsFor(count * entryWork)),
        slabs(context.allocate(count, 1)),
        scratch(context.allocate(count, sizeof(std::uint32_t))),
        cursors(context, lanes, slabCount, starts,
                [&](int64_t lane, int64_t *counts) {
                  auto [begin, end] = evenShare(count, lane, lanes);
                  auto *slabOf = slabs.as<std::uint8_t>();
                  for (int64_t at = begin; at < end; ++at)
                    ++counts[slabOf[at] = splitter.findSlab(at)];
                }) {}

  void deal(Words array) {
    int stride = array.bytes / sizeof(std::uint32_t);
    for (int word = 0; word < stride; ++word)
      dealWords(array.as<std::uint32_t>() + word, stride);
  }

private:
  void dealWords(std::uint32_t *words, int stride) {
    auto *dealt = scratch.as<std::uint32_t>();
    context.forEachPart(lanes, [&](int64_t lane, int) {
      moveLane(lane, words, stride, dealt);
    });
    context.forEachRange(count, 1, [&](Range range) {
      std::uint32_t *to = words + range.begin * stride;
      for (std::uint32_t word : std::span(dealt + range.begin, range.size()))
        *std::exchange(to, to + stride) = word;
    });
  }

  void moveLane(int64_t lane, const std::uint32_t *words, int stride,
                std::uint32_t *dealt) const {
    std::array<int64_t, slabCount> next;
    std::copy_n(cursors.ofLane(lane), slabCount, next.begin());
    const auto *slabOf = slabs.as<std::uint8_t>();
    auto [begin, end] = evenShare(count, lane, lanes);
    for (int64_t at = begin; at < end; ++at) {
      std::uint32_t *to = dealt + next[slabOf[at]]++;
      *to = words[at * stride];
      prefetchStream(to);
    }
  }

  Context &context;
  const int64_t count, lanes;
  Buffer slabs, scratch;
  BucketCursors<int64_t> cursors;
};

} // namespace

/// Returns where each slab starts, and where the last one ends.
static std::vector<int64_t> dealIntoSlabs(Context &context,
                                          const Blueprint &blueprint,
                                          const EntryChunk &entries) {
  if (entries.count / slabCount < context.grain / 2)
    return {0, entries.count};
  std::vector<int64_t> starts(slabCount + 1);
  Dealer dealer(context, Splitter(blueprint, entries), entries.count,
                starts.data());
  for (int level = 0; level < entries.rank; ++level)
    dealer.deal(entries.crd[level]);
  dealer.deal(entries.values);
  return starts;
}

/// COO's arrays are just a sorted listing.
static EntryChunk viewEntries(const Tensor &coo) {
  EntryChunk view;
  view.rank = coo.rank();
  view.count = view.capacity = coo.entryCount();
  for (int level = 0; level < coo.rank(); ++level)
    view.crd[level] = coo.level(level).crd;
  view.values = coo.valueWords();
  return view;
}

void sortInSlabs(Context &context, const Blueprint &blueprint,
                 Listing &listing) {
  std::vector<int64_t> starts =
      dealIntoSlabs(context, blueprint, listing.entries);
  int64_t kept = 0;
  for (std::size_t slab = 0; slab + 1 < starts.size(); ++slab) {
    TensorRef sorted = buildFromEntries(
        context, {blueprint.type.asCoo(), blueprint.sizes},
        {listing.slice({starts[slab], starts[slab + 1]})}, Fold::Add);
    listing.overwrite(kept, viewEntries(*sorted));
    kept += sorted->entryCount();
  }
  listing.entries.count = kept;
}

} // namespace halley::runtime
