// Rows are walked in order, so the mirror images that lie in any one row are
// met in order too. A cursor for each row finds them with no search.
#include "runtime/operations/Mirror.h"

#include "runtime/context/Copy.h"

#include <algorithm>

namespace halley::runtime {
namespace {

template <class Index, class Word> class Mirror {
public:
  Mirror(Context &context, const Tensor &source)
      : context(context), level(source.level(1)), pos(level.pos.as<Index>()),
        crd(level.crd.as<Index>()), values(source.valueWords().as<Word>()),
        rows(source.levelSize(0)), count(source.values.length) {}

  Buffer run() {
    if (!seemsSymmetric())
      return {};
    // A lane is one thread's share of the rows. Each may need a cursor for
    // every row.
    constexpr double entryWork = 2;
    int64_t lanes = std::min<int64_t>(
        context.threadsFor(double(count) * entryWork), 1 + count / rows);
    auto rowsOf = [&](int64_t lane) {
      return Range{rowOf(splitPoint(count, lane, lanes)),
                   rowOf(splitPoint(count, lane + 1, lanes))};
    };
    std::vector<Range> reached(lanes);
    context.forEachPart(lanes, [&](int64_t lane, int) {
      reached[lane] = columnsOf(rowsOf(lane));
    });
    Buffer result = context.allocate(count, sizeof(Word));
    std::atomic<bool> isSymmetric = true;
    context.forEachPart(lanes, [&](int64_t lane, int) {
      int64_t searched = 0;
      for (Range earlier : std::span(reached).first(lane))
        searched = std::max(searched, earlier.end);
      if (!reached[lane].empty() &&
          !mirror(rowsOf(lane), reached[lane], searched, result.as<Word>()))
        isSymmetric = false;
    });
    return isSymmetric ? result : Buffer();
  }

private:
  int64_t rowOf(int64_t position) const {
    return position < count ? level.parentOf(position, {0, rows}) : rows;
  }

  int64_t find(int64_t row, int64_t column) const {
    return std::lower_bound(crd + pos[row], crd + pos[row + 1], Index(column)) -
           crd;
  }

  bool seemsSymmetric() const {
    constexpr int64_t samples = 64;
    for (int64_t sample = 0; sample < std::min(samples, count); ++sample) {
      int64_t at = (splitPoint(count, sample, samples) + sample) % count;
      if (!std::binary_search(crd + pos[crd[at]], crd + pos[crd[at] + 1],
                              Index(rowOf(at))))
        return false;
    }
    return true;
  }

  Range columnsOf(Range own) const {
    Range columns{rows, 0};
    for (int64_t row = own.begin; row < own.end; ++row)
      if (pos[row] < pos[row + 1])
        columns = {std::min<int64_t>(columns.begin, crd[pos[row]]),
                   std::max<int64_t>(columns.end, crd[pos[row + 1] - 1] + 1)};
    return {std::min(columns.begin, columns.end), columns.end};
  }

  /// Earlier lanes have taken nothing from the rows from `searched` on.
  bool mirror(Range own, Range columns, int64_t searched, Word *result) const {
    Buffer buffer = context.allocate(columns.size(), sizeof(Index));
    auto *cursors = buffer.as<Index>();
    for (int64_t row = columns.begin; row < columns.end; ++row)
      cursors[row - columns.begin] =
          row < searched ? find(row, own.begin) : pos[row];

    // The images are found a strip at a time, so that they can be fetched
    // ahead.
    std::array<Index, stripLength + gatherAhead> images{};
    std::array<Index, stripLength + rowBatch> rowNumbers;
    std::array<Word, stripLength> strip;
    const Index *const crd = this->crd, last = count - 1;
    const Word *const values = this->values;
    int64_t row = own.begin, end = pos[own.end];
    for (int64_t first = pos[own.begin], known = 0; first < end;
         first += stripLength) {
      for (int64_t wanted = std::min(std::ssize(images), end - first);
           known < wanted; ++known)
        images[known] =
            std::min(cursors[crd[first + known] - columns.begin]++, last);
      int64_t length = std::min(stripLength, end - first);
      row = listRows(row, {first, first + length}, rowNumbers.data());
      Index differences = 0;
      for (int64_t at = 0; at < length; ++at) {
        __builtin_prefetch(crd + images[at + gatherAhead]);
        __builtin_prefetch(values + images[at + gatherAhead]);
        differences |= crd[images[at]] ^ rowNumbers[at];
        strip[at] = values[images[at]];
      }
      if (differences != 0)
        return false;
      copyWords({result + first, sizeof(Word)}, {strip.data(), sizeof(Word)},
                length, count * int64_t(sizeof(Word)) >= streamedBytes);
      std::copy(images.begin() + stripLength, images.end(), images.begin());
      known -= length;
    }
    // A cursor may have run on into the next row.
    return std::equal(cursors, cursors + columns.size(),
                      pos + columns.begin + 1, std::less_equal());
  }

  /// Lists the row of each of `entries`, from `row` on, and gives the last. It
  /// writes whole batches, as a short row's length is hard to predict.
  int64_t listRows(int64_t row, Range entries, Index *list) const {
    for (int64_t at = entries.begin;; ++row) {
      int64_t end = std::min<int64_t>(pos[row + 1], entries.end);
      do
        std::fill_n(list + at - entries.begin, rowBatch, Index(row));
      while ((at += rowBatch) < end);
      at = end;
      if (at == entries.end)
        return row;
    }
  }

  static constexpr int64_t stripLength = 2048, rowBatch = 16;
  Context &context;
  const Level level;
  const Index *const pos, *const crd;
  const Word *const values;
  const int64_t rows, count;
};

} // namespace

Buffer mirrorValues(Context &context, const Tensor &source) {
  if (source.levelSize(0) != source.levelSize(1) || source.values.length == 0)
    return {};
  return visitIndex(indexBytes(source.type.wideIndices), [&]<class Index>() {
    return visitWord(source.type.element.bytes, [&]<class Word>() {
      return Mirror<Index, Word>(context, source).run();
    });
  });
}

} // namespace halley::runtime
