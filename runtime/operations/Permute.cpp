#include "runtime/operations/Permute.h"

#include <algorithm>

namespace halley::runtime {
namespace {

/// An axis as both arrays see it.
struct Loop {
  int64_t size = 1, fromStride = 0, toStride = 0;
};

/// Innermost first, without axes of size 1, and with neighbours in both arrays
/// merged.
std::vector<Loop> loopsOver(const std::vector<Axis> &axes) {
  std::vector<Loop> loops;
  int64_t toStride = 1;
  for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
    if (axis->size == 1)
      continue;
    if (!loops.empty() &&
        loops.back().size * loops.back().fromStride == axis->stride)
      loops.back().size *= axis->size;
    else
      loops.push_back({axis->size, axis->stride, toStride});
    toStride *= axis->size;
  }
  return loops;
}

template <class Word>
void copyTile(const Word *from, Word *__restrict to, Loop rows, Loop columns) {
  for (int64_t row = 0; row < rows.size; ++row) {
    for (int64_t column = 0; column < columns.size; ++column)
      to[column] = from[column * columns.fromStride];
    from += rows.fromStride;
    to += rows.toStride;
  }
}

/// A tile spans the innermost loop of each array, so that it uses the whole of
/// every cache line that it touches.
void copyTiles(Context &context, Words from, Words to, int64_t count,
               std::vector<Loop> loops) {
  std::iter_swap(loops.begin() + 1,
                 std::ranges::min_element(loops.begin() + 1, loops.end(), {},
                                          &Loop::fromStride));
  constexpr int64_t side = 32;
  int64_t columnStep = loops[0].fromStride == 1 ? side * side : side;
  std::array<int64_t, 2> steps{columnStep, side};
  std::vector<int64_t> tileCounts(loops.size());
  int64_t tiles = 1;
  for (std::size_t at = 0; at < loops.size(); ++at)
    tiles *= tileCounts[at] = divideUp(loops[at].size, at < 2 ? steps[at] : 1);

  auto copy = [&](int64_t tile) {
    std::array<Loop, 2> inner{loops[0], loops[1]};
    Words source = from, target = to;
    for (std::size_t at = 0; at < loops.size(); tile /= tileCounts[at++]) {
      int64_t start = tile % tileCounts[at];
      if (at < 2) {
        start *= steps[at];
        inner[at].size = std::min(steps[at], inner[at].size - start);
      }
      source = source.from(start * loops[at].fromStride);
      target = target.from(start * loops[at].toStride);
    }
    visitWord(to.bytes, [&]<class Word>() {
      copyTile(source.as<Word>(), target.as<Word>(), inner[1], inner[0]);
    });
  };
  context.forEachRange(tiles, double(count) / double(tiles), [&](Range range) {
    for (int64_t tile = range.begin; tile < range.end; ++tile)
      copy(tile);
  });
}

} // namespace

Buffer permuteValues(Context &context, const Buffer &values, int bytes,
                     const std::vector<Axis> &axes) {
  int64_t count = 1;
  for (const Axis &axis : axes)
    count = saturatingProduct(count, axis.size);
  std::vector<Loop> loops = count > 0 ? loopsOver(axes) : std::vector<Loop>();
  if (loops.size() < 2)
    return values;
  Words from{values.data(), bytes};
  Buffer permuted = context.allocate(count, from.bytes);
  copyTiles(context, from, {permuted.data(), from.bytes}, count,
            std::move(loops));
  return permuted;
}

} // namespace halley::runtime
