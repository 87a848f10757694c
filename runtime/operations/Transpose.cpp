// Rows and columns here are the source's first and second level.
#include "runtime/operations/Transpose.h"

#include "runtime/assembly/Scan.h"
#include "runtime/context/Copy.h"
#include "runtime/operations/Mirror.h"
#include "runtime/reuse/Alike.h"

#include <algorithm>
#include <bitset>
#include <span>

namespace halley::runtime {
namespace {

/// In innermost iterations.
constexpr double entryWork = 3;

/// About as many entries as fit in a core's own cache.
constexpr int64_t cachedEntries = 1 << 15;

template <class Index, class Word> struct Arrays {
  Index *pos, *crd;
  Word *values;
};

template <class Index, class Word> class Transposer {
public:
  Transposer(Context &context, const Tensor &source, Arrays<Index, Word> to)
      : context(context), rowLevel(source.level(1)),
        from{rowLevel.pos.as<Index>(), rowLevel.crd.as<Index>(),
             source.valueWords().as<Word>()},
        to(to), rows(source.levelSize(0)), columns(source.levelSize(1)),
        count(source.values.length),
        lanes(context.threadsFor(double(count) * entryWork)) {}

  void run() {
    if (count > 8 * cachedEntries && isSpreadOut())
      sortInTwoRounds();
    else
      sortInOneRound();
  }

private:
  struct Entry {
    Index row, column;
    Word value;
  };

  /// Whether most entries go to a line of the result that none has gone to
  /// lately, judged on one window.
  bool isSpreadOut() const {
    constexpr int64_t window = 1 << 16, entriesPerLine = 8, hashBits = 18;
    int shift =
        std::bit_width(std::uint64_t(entriesPerLine * columns / count / 2));
    std::bitset<1 << hashBits> seen;
    for (std::uint64_t column :
         std::span(from.crd + (count - window) / 2, window))
      seen.set((column >> shift) * goldenRatio >> (64 - hashBits));
    return seen.count() > window / 2;
  }

  BucketCursors<Index> countBuckets(int shift, int64_t buckets, Index *starts) {
    return {context, lanes, buckets, starts, [&](int64_t lane, Index *counts) {
              Range share = evenShare(count, lane, lanes);
              int bits = shift;
              for (Index column :
                   std::span(from.crd + share.begin, share.size()))
                ++counts[column >> bits];
            }};
  }

  /// Calls move(the lane's cursors, entry, a column that comes soon) on every
  /// entry.
  template <class Move>
  void deal(const BucketCursors<Index> &cursors, Move move) {
    context.forEachPart(lanes, [&](int64_t lane, int) {
      dealShare(evenShare(count, lane, lanes), cursors.ofLane(lane), move);
    });
  }

  template <class Move>
  void dealShare(Range share, Index *next, Move move) const {
    constexpr int64_t lookahead = 64;
    auto [pos, crd, values] = from;
    int64_t at = share.begin;
    for (Index row = rowLevel.parentOf(at, {0, rows}); at < share.end; ++row)
      for (int64_t end = std::min<int64_t>(pos[row + 1], share.end); at < end;
           ++at)
        move(next, Entry{row, crd[at], values[at]},
             crd[std::min(at + lookahead, share.end - 1)]);
  }

  /// One counting sort, for when its stores fall near each other. Each lane has
  /// a cursor for every column, so lanes are limited to about one for each
  /// entry of an average column.
  void sortInOneRound() {
    lanes = std::min(lanes, 1 + count / (columns + 1));
    deal(countBuckets(0, columns, to.pos),
         [to = to](Index *next, Entry entry, Index soon) {
           __builtin_prefetch(to.crd + next[soon], /*write=*/1);
           __builtin_prefetch(to.values + next[soon], /*write=*/1);
           Index at = next[entry.column]++;
           to.crd[at] = entry.row;
           to.values[at] = entry.value;
         });
  }

  /// Into buckets of columns first, and then each bucket inside the cache.
  void sortInTwoRounds() {
    constexpr int64_t maxBuckets = 1024;
    int64_t wanted = std::min(count / cachedEntries, maxBuckets);
    int shift = std::bit_width(std::uint64_t(columns / wanted));
    int64_t width = int64_t(1) << shift, buckets = divideUp(columns, width);
    std::vector<Index> starts(buckets + 1);
    Buffer buffer = context.allocate(count, sizeof(Entry));
    auto *dealt = buffer.as<Entry>();
    deal(countBuckets(shift, buckets, starts.data()),
         [=](Index *next, Entry entry, Index) {
           Entry *place = dealt + next[entry.column >> shift]++;
           *place = entry;
           prefetchStream(place);
         });
    context.forEachPart(buckets, [&](int64_t bucket, int) {
      Range span{bucket * width, std::min(columns, (bucket + 1) * width)};
      sortBucket({dealt + starts[bucket], dealt + starts[bucket + 1]},
                 starts[bucket], span);
    });
    to.pos[columns] = count;
  }

  void sortBucket(std::span<const Entry> entries, Index start,
                  Range span) const {
    Buffer cursorBuffer = context.allocateZeros(span.size(), sizeof(Index));
    auto *next = cursorBuffer.as<Index>();
    for (const Entry &entry : entries)
      ++next[entry.column - span.begin];
    std::exclusive_scan(next, next + span.size(), next, Index(0));
    std::transform(next, next + span.size(), to.pos + span.begin,
                   [=](Index at) { return start + at; });

    // Sizes that are rounded up let later buckets reuse these from the pool.
    int64_t length = std::ssize(entries), room = std::bit_ceil(entries.size());
    Buffer crdBuffer = context.allocate(room, sizeof(Index));
    Buffer valueBuffer = context.allocate(room, sizeof(Word));
    auto *crd = crdBuffer.as<Index>();
    Word *values = valueBuffer.as<Word>();
    for (Entry entry : entries) {
      Index at = next[entry.column - span.begin]++;
      crd[at] = entry.row;
      values[at] = entry.value;
    }
    bool isStreamed = count * int64_t(sizeof(Word)) >= streamedBytes;
    copyWords({to.crd + start, sizeof(Index)}, {crd, sizeof(Index)}, length,
              isStreamed);
    copyWords({to.values + start, sizeof(Word)}, {values, sizeof(Word)}, length,
              isStreamed);
  }

  Context &context;
  const Level rowLevel;
  const Arrays<Index, Word> from, to;
  const int64_t rows, columns, count;
  int64_t lanes;
};

} // namespace

void transposeMatrix(Context &context, const Tensor &source, Tensor &target) {
  if (Buffer mirrored = mirrorValues(context, source)) {
    takePattern(context, target, source);
    return target.setValues(std::move(mirrored));
  }
  int crdBytes = indexBytes(source.type.wideIndices);
  int valueBytes = source.type.element.bytes;
  Buffer pos = context.allocate(target.posLength(1), crdBytes);
  Buffer crd = context.allocate(source.values.length, crdBytes);
  Buffer values = context.allocate(source.values.length, valueBytes);
  visitIndex(crdBytes, [&]<class Index>() {
    visitWord(valueBytes, [&]<class Word>() {
      Transposer<Index, Word>(
          context, source,
          {pos.as<Index>(), crd.as<Index>(), values.as<Word>()})
          .run();
    });
  });
  target.setPos(1, std::move(pos));
  target.setCrd(1, std::move(crd));
  target.setValues(std::move(values));
}

} // namespace halley::runtime
