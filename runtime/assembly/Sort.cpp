#include "runtime/assembly/Sort.h"

#include "runtime/assembly/Records.h"
#include "runtime/assembly/Scan.h"
#include "runtime/context/Copy.h"
#include "runtime/tensor/Walk.h"

namespace halley::runtime {

EntryChunk::EntryChunk(Context &context, const TensorType &type,
                       int64_t capacity)
    : rank(type.rank), capacity(capacity) {
  int crdBytes = indexBytes(type.wideIndices);
  int valueBytes = type.element.bytes;
  // An even length keeps every array aligned, whatever the widths.
  int64_t length = capacity + capacity % 2;
  storage = context.allocate(length, valueBytes + rank * crdBytes);
  values = {storage.data(), valueBytes};
  for (int level = 0; level < rank; ++level)
    crd[level] =
        Indices{values.from(length).data, crdBytes}.from(level * length);
}

std::vector<EntryChunk>
concatenate(std::vector<std::vector<EntryChunk>> lists) {
  std::vector<EntryChunk> chunks = std::move(lists.front());
  for (std::vector<EntryChunk> &list : std::span(lists).subspan(1))
    std::ranges::move(list, std::back_inserter(chunks));
  return chunks;
}

namespace {

/// In innermost iterations.
constexpr double entryWork = 4;

/// How many bits of a key each level's coordinate takes.
using KeyLayout = std::array<int, maxRank>;

void copySlice(const EntryChunk &chunk, Range slice, FibreWriter &writer) {
  if (slice.empty())
    return;
  int last = chunk.rank - 1;
  writer.reserve(slice.size());
  copyWords(writer.crdRoom(), chunk.crd[last].from(slice.begin), slice.size());
  copyWords(writer.valueRoom(), chunk.values.from(slice.begin), slice.size());
  for (int64_t end; !slice.empty(); slice.begin = end) {
    end = runEnd(std::span(chunk.crd).first(last), slice);
    Coordinates prefix;
    for (int level = 0; level < last; ++level)
      prefix[level] = chunk.crd[level][slice.begin];
    writer.close(prefix.data(), end - slice.begin);
  }
}

/// One sweep deals the entries into buckets by their leading bits. Each bucket
/// is then sorted and folded inside the cache, as one part of an ordered
/// assembly. Nothing is allocated by the size of a dimension.
template <class Key, class Value> class Sorter {
public:
  Sorter(Context &context, const TensorType &type, const KeyLayout &layout,
         std::vector<EntryChunk> chunks, std::optional<Fold> fold)
      : context(context), type(type), layout(layout), chunks(std::move(chunks)),
        fold(Folder::of(type.element, fold.value_or(Fold::Any))),
        isFolded(fold.has_value()) {
    chunkEnds.reserve(this->chunks.size());
    for (const EntryChunk &chunk : this->chunks)
      chunkEnds.push_back(count += chunk.count);
  }

  Fibres sort() && {
    if (count == 0)
      return {};
    if (count <= entriesPerPart && context.threadsFor(work()) == 1)
      return sortAtOnce();
    Survey survey = surveyKeys();
    if (survey.isAscending && !fold.isLogical)
      return copyInOrder();
    int64_t buckets =
        std::max(count / entriesPerPart, context.partsFor(work(), count));
    int bits = std::min(maxDigitBits, significantBits<std::uint64_t>(buckets));
    return sortBuckets({survey.lowest, survey.highest, bits});
  }

private:
  using Item = Record<Key, Value>;
  using Records = std::span<Item>;

  struct Survey {
    Key lowest = ~Key(0), highest = 0;
    /// Strictly, so that there is nothing to fold.
    bool isAscending = true;
  };

  double work() const { return double(count) * entryWork; }

  /// A level at a time, so that the loops vectorise.
  void packKeys(const EntryChunk &chunk, int64_t first,
                std::span<Key> keys) const {
    std::ranges::fill(keys, 0);
    for (int level = 0; level < type.rank; ++level)
      visitIndex(chunk.crd[level].bytes, [&]<class Word>() {
        const Word *crd = chunk.crd[level].as<Word>() + first;
        int bits = layout[level];
        for (Key &key : keys)
          key = key << bits | *crd++;
      });
  }

  /// Calls visit(chunk, some of its entries) on a range of all the entries.
  template <class Visitor> void forEachSlice(Range range, Visitor visit) const {
    for (auto end = std::ranges::upper_bound(chunkEnds, range.begin);
         !range.empty(); ++end) {
      const EntryChunk &chunk = chunks[end - chunkEnds.begin()];
      int64_t offset = *end - chunk.count, stop = std::min(*end, range.end);
      visit(chunk, Range{range.begin - offset, stop - offset});
      range.begin = stop;
    }
  }

  /// Calls visit(key, value) on a range of all the entries.
  template <class Visitor> void forEachEntry(Range range, Visitor visit) const {
    forEachSlice(range, [&](const EntryChunk &chunk, Range slice) {
      std::array<Key, 256> block;
      Visitor local = visit;
      for (int64_t length; !slice.empty(); slice.begin += length) {
        length = std::min(std::ssize(block), slice.size());
        packKeys(chunk, slice.begin, std::span(block.data(), length));
        Words values = chunk.values.from(slice.begin);
        for (int64_t at = 0; at < length; ++at)
          local(block[at], Value(values.load(at)));
      }
    });
  }

  Survey surveyKeys() const {
    std::vector<Survey> surveys(context.partsFor(work(), count));
    context.forEachPart(surveys.size(), [&](int64_t part, int) {
      // Neighbours overlap by an entry, so that every pair is compared.
      Range range = evenShare(count, part, surveys.size());
      range.end = std::min(count, range.end + 1);
      Key lowest = ~Key(0), highest = 0;
      int64_t rises = 0;
      forEachEntry({range.begin, range.begin + 1},
                   [&](Key key, Value) { lowest = highest = key; });
      forEachEntry(range, [&](Key key, Value) {
        rises += key > highest;
        lowest = std::min(lowest, key);
        highest = std::max(highest, key);
      });
      surveys[part] = {lowest, highest, rises == range.size() - 1};
    });
    Survey whole;
    for (const Survey &survey : surveys)
      whole = {std::min(whole.lowest, survey.lowest),
               std::max(whole.highest, survey.highest),
               whole.isAscending && survey.isAscending};
    return whole;
  }

  Fibres copyInOrder() {
    int64_t parts = divideUp(count, entriesPerPart);
    auto produce = [&](int64_t part, int, FibreWriter &writer) {
      forEachSlice(evenShare(count, part, parts),
                   [&](const EntryChunk &chunk, Range slice) {
                     copySlice(chunk, slice, writer);
                   });
    };
    return joinFibres(context, type, parts, count, produce);
  }

  Fibres sortAtOnce() {
    Buffer buffer = allocateRecords(count);
    auto *next = buffer.as<Item>();
    forEachEntry({0, count},
                 [&](Key key, Value value) { *next++ = {key, value}; });
    FibreWriter writer(context, type);
    sortAndWrite({buffer.as<Item>(), next}, writer);
    return std::move(writer).finish();
  }

  Fibres sortBuckets(LeadingDigit<Key> digit) {
    int64_t lanes = context.threadsFor(work());
    std::vector<int64_t> starts(digit.buckets + 1);
    BucketCursors<int64_t> cursors(
        context, lanes, digit.buckets, starts.data(),
        [&](int64_t lane, auto *counts) {
          forEachEntry(evenShare(count, lane, lanes),
                       [=](Key key, Value) { ++counts[digit(key)]; });
        });
    Buffer buffer = allocateRecords(count);
    auto *dealt = buffer.as<Item>();
    context.forEachPart(lanes, [&](int64_t lane, int) {
      int64_t *next = cursors.ofLane(lane);
      forEachEntry(evenShare(count, lane, lanes), [=](Key key, Value value) {
        Item *to = dealt + next[digit(key)]++;
        *to = {key, value};
        prefetchStream(to);
      });
    });
    chunks.clear();
    auto produce = [&](int64_t bucket, int, FibreWriter &writer) {
      sortAndWrite({dealt + starts[bucket], dealt + starts[bucket + 1]},
                   writer);
    };
    return joinFibres(context, type, digit.buckets, count, produce);
  }

  Buffer allocateRecords(int64_t length) const {
    return context.allocate(length, sizeof(Item));
  }

  void sortAndWrite(Records records, FibreWriter &writer) const {
    Buffer scratch = records.size() > fewRecords
                         ? allocateRecords(records.size())
                         : Buffer();
    sortRecords(records, scratch.as<Item>());
    auto start = [&](Bits value) { return fold.alone(value); };
    write(isFolded ? foldRecords(records, fold, start) : records, writer);
  }

  void write(Records records, FibreWriter &writer) const {
    writer.reserve(records.size());
    int lastBits = layout[type.rank - 1];
    Key lastMask = (Key(1) << lastBits) - 1;
    for (auto at = records.begin(); at != records.end();) {
      Indices crd = writer.crdRoom();
      Words values = writer.valueRoom();
      Key fibreKey = at->key >> lastBits;
      int64_t length = 0;
      for (; at != records.end() && at->key >> lastBits == fibreKey; ++at) {
        crd.set(length, std::uint64_t(at->key & lastMask));
        values.store(length++, at->value);
      }
      writer.close(unpackPrefix(fibreKey).data(), length);
    }
  }

  Coordinates unpackPrefix(Key key) const {
    Coordinates prefix;
    for (int level = type.rank - 2; level >= 0; key >>= layout[level--])
      prefix[level] = int64_t(key & ((Key(1) << layout[level]) - 1));
    return prefix;
  }

  Context &context;
  const TensorType &type;
  const KeyLayout layout;
  std::vector<EntryChunk> chunks;
  const Folder fold;
  const bool isFolded;
  std::vector<int64_t> chunkEnds;
  int64_t count = 0;
};

} // namespace

Fibres sortEntries(Context &context, const Blueprint &blueprint,
                   std::vector<EntryChunk> chunks, std::optional<Fold> fold) {
  const TensorType &type = blueprint.type;
  KeyLayout layout{};
  int keyBits = 0;
  for (int level = 0; level < type.rank; ++level) {
    int64_t size = blueprint.sizes[type.dimensions[level]];
    checkIndexWidth(type, size, "a size");
    keyBits += layout[level] =
        significantBits<std::uint64_t>(std::max<int64_t>(size, 1) - 1);
  }
  auto sortAs = [&]<class Key, class Value>(Record<Key, Value>) {
    return Sorter<Key, Value>(context, type, layout, std::move(chunks), fold)
        .sort();
  };
  // Beside a longer key, a narrow value would save little or no room.
  if (keyBits > 128)
    return sortAs(Record<unsigned _BitInt(64 * maxRank), Bits>());
  if (keyBits > 64)
    return sortAs(Record<__uint128_t, Bits>());
  if (slotCount(type.element.bytes) > 1)
    return sortAs(Record<std::uint64_t, Bits>());
  return sortAs(Record<std::uint64_t, HalleySlot>());
}

TensorRef buildFromEntries(Context &context, const Blueprint &blueprint,
                           std::vector<EntryChunk> chunks, Fold fold) {
  return buildFromFibres(
      context, blueprint,
      sortEntries(context, blueprint, std::move(chunks), fold));
}

} // namespace halley::runtime
