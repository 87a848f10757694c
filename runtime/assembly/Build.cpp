#include "runtime/assembly/Build.h"

#include "runtime/assembly/Scan.h"
#include "runtime/context/Copy.h"

#include <algorithm>

namespace halley::runtime {
namespace {

/// In innermost iterations.
constexpr double fibreWork = 4;

/// Builds a group of levels at a time, from the top. Only the last group has a
/// position for each entry; the others are worked out from the fibres alone.
class Builder {
public:
  Builder(Context &context, const Blueprint &blueprint, Fibres &fibres)
      : context(context), type(blueprint.type), fill(blueprint.fill),
        fibres(fibres), table(fibres.table.as<int64_t>()), rank(type.rank),
        tensor(Tensor::make(type, blueprint.sizes)) {
    if (blueprint.pattern && fibres.entryCount > 0) {
      sharedLevels = blueprint.sharedLevels;
      tensor->shareLevels(*blueprint.pattern, sharedLevels);
    }
  }

  TensorRef build() && {
    for (int level = 0, end; level < rank; level = end) {
      end = groupEnd(type, level);
      if (isDense(type.kinds[level]))
        continue;
      if (end < rank)
        buildInnerGroup(level, end);
      else
        buildLastGroup(level);
    }
    tensor->setValues(tensor->entryCount() == fibres.entryCount
                          ? orEmpty(fibres.values, type.element.bytes)
                          : spreadValues());
    return std::move(tensor);
  }

private:
  const int64_t *prefix(int64_t fibre) const { return table + fibre * rank; }

  int64_t firstEntry(int64_t fibre) const {
    return fibre == 0 ? 0 : prefix(fibre)[-1];
  }

  Range entries(int64_t fibre) const {
    return {firstEntry(fibre), firstEntry(fibre + 1)};
  }

  /// A function from a fibre to the position above `level` that it lies
  /// beneath. It captures by value, so that the C++ compiler need not reload
  /// those variables after each store in a loop.
  auto parentFinder(int level) const {
    Coordinates sizes{};
    for (int dense = belowAnchors; dense < level; ++dense)
      sizes[dense] = tensor->levelSize(dense);
    return [=, anchors = anchors.as<int64_t>(), first = belowAnchors,
            table = table, rank = rank](int64_t fibre) {
      int64_t position = anchors ? anchors[fibre] : 0;
#pragma clang loop unroll(disable)
      for (int dense = first; dense < level; ++dense)
        position = position * sizes[dense] + table[fibre * rank + dense];
      return position;
    };
  }

  bool startsPosition(int64_t fibre, int end) const {
    if (fibre == 0)
      return true;
    for (int level = end - 1; level >= 0; --level)
      if (prefix(fibre)[level] != prefix(fibre - 1)[level])
        return true;
    return false;
  }

  Buffer orEmpty(Buffer &buffer, int itemBytes) {
    return buffer ? std::move(buffer) : context.allocate(0, itemBytes);
  }

  Buffer allocateIndices(int64_t count) {
    return context.allocate(count, indexBytes(type.wideIndices));
  }

  template <class Body> void forEachFibre(double work, Body body) {
    double each = fibreWork + work / double(fibres.fibreCount + 1);
    context.forEachRange(fibres.fibreCount, each, [&](Range range) {
      for (int64_t fibre = range.begin; fibre < range.end; ++fibre)
        body(fibre);
    });
  }

  /// firstPosition(fibre) is the first of the level's `count` positions that
  /// belongs to the fibre.
  template <class FirstPosition>
  void writePos(int at, int64_t count, FirstPosition firstPosition) {
    if (at < sharedLevels)
      return;
    checkIndexWidth(type, count, "an entry count");
    int64_t length = tensor->posLength(at), parents = tensor->parentCount(at);
    if (count == 0)
      return tensor->setPos(
          at, context.allocateZeros(length, indexBytes(type.wideIndices)));
    tensor->setPos(at, allocateIndices(length));
    context.forEachRange(fibres.fibreCount, fibreWork, [&](Range range) {
      auto parentOf = parentFinder(at);
      int64_t next = range.begin == 0 ? 0 : parentOf(range.begin - 1) + 1;
      auto delimitThrough = [&, level = tensor->level(at),
                             parents](int64_t last, int64_t position) {
#pragma clang loop vectorize(disable) unroll(disable)
        for (; next <= last; ++next)
          level.setFirstChild(next, parents, position);
      };
      for (int64_t fibre = range.begin; fibre < range.end; ++fibre)
        delimitThrough(parentOf(fibre), firstPosition(fibre));
      if (range.end == fibres.fibreCount)
        delimitThrough(parents, count);
    });
  }

  /// Gives fibres the same position if they agree on the levels before `end`.
  int64_t numberPositions(int end, int64_t *positions) {
    auto sum = [&](Range range) {
      int64_t total = 0;
      for (int64_t fibre = range.begin; fibre < range.end; ++fibre)
        total += startsPosition(fibre, end);
      return total;
    };
    auto place = [&](Range range, int64_t total) {
      for (int64_t fibre = range.begin; fibre < range.end; ++fibre)
        positions[fibre] = (total += startsPosition(fibre, end)) - 1;
      return total;
    };
    return scanRanges(context, fibres.fibreCount, fibreWork, sum, place);
  }

  void buildInnerGroup(int first, int end) {
    Buffer numbering = context.allocate(fibres.fibreCount, sizeof(int64_t));
    auto *positions = numbering.as<int64_t>();
    int64_t count = numberPositions(end, positions);
    writePos(first, count, [&](int64_t fibre) { return positions[fibre]; });
    for (int level = std::max(first, sharedLevels); level < end; ++level) {
      tensor->setCrd(level, allocateIndices(count));
      Indices crd = tensor->level(level).crd;
      forEachFibre(0, [&](int64_t fibre) {
        if (fibre == 0 || positions[fibre] != positions[fibre - 1])
          crd.set(positions[fibre], prefix(fibre)[level]);
      });
    }
    anchors = std::move(numbering);
    belowAnchors = end;
  }

  void buildLastGroup(int first) {
    int64_t count = fibres.entryCount;
    writePos(first, count, [&](int64_t fibre) { return firstEntry(fibre); });
    for (int level = std::max(first, sharedLevels); level < rank - 1; ++level) {
      tensor->setCrd(level, allocateIndices(count));
      Indices crd = tensor->level(level).crd;
      forEachFibre(double(count), [&](int64_t fibre) {
        Range run = entries(fibre);
        fillWords(crd.from(run.begin), run.size(), prefix(fibre)[level]);
      });
    }
    if (sharedLevels < rank)
      tensor->setCrd(rank - 1,
                     orEmpty(fibres.crd, indexBytes(type.wideIndices)));
  }

  /// For a dense last level that the entries do not fill.
  Buffer spreadValues() {
    int64_t count = tensor->entryCount(), size = tensor->levelSize(rank - 1);
    int bytes = type.element.bytes;
    Buffer spread = fill == 0 && fibres.entryCount == 0
                        ? context.allocateZeros(count, bytes)
                        : filledBuffer(context, count, bytes, fill);
    Indices crd = tensor->indexWords(fibres.crd.data());
    Words from{fibres.values.data(), bytes}, to{spread.data(), bytes};
    auto parentOf = parentFinder(rank - 1);
    forEachFibre(double(fibres.entryCount), [&](int64_t fibre) {
      Words row = to.from(parentOf(fibre) * size);
      for (Range rest = entries(fibre); !rest.empty(); ++rest.begin)
        row.store(crd[rest.begin], from.load(rest.begin));
    });
    return spread;
  }

  Context &context;
  const TensorType &type;
  const Bits fill;
  Fibres &fibres;
  const int64_t *const table;
  const int rank;
  TensorRef tensor;
  int sharedLevels = 0;
  /// Each fibre's position in the deepest compressed group built so far, if
  /// any, and the level after that group.
  Buffer anchors;
  int belowAnchors = 0;
};

} // namespace

TensorRef buildFromFibres(Context &context, const Blueprint &blueprint,
                          Fibres fibres) {
  return Builder(context, blueprint, fibres).build();
}

} // namespace halley::runtime
