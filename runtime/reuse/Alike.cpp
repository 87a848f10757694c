#include "runtime/reuse/Alike.h"

#include "runtime/context/Copy.h"

#include <algorithm>
#include <cstring>

namespace halley::runtime {

bool isLaidOutLike(const TensorType &type, const int64_t *sizes,
                   const Tensor &other) {
  if (other.isIncomplete() || type.rank != other.rank() ||
      type.wideIndices != other.type.wideIndices)
    return false;
  for (int level = 0; level < type.rank; ++level)
    if (type.kinds[level] != other.type.kinds[level] ||
        sizes[type.dimensions[level]] != other.levelSize(level))
      return false;
  return true;
}

static bool areEqual(Context &context, HalleyArray a, HalleyArray b,
                     int bytes) {
  constexpr int64_t glance = 1024;
  constexpr double compareWork = 0.25;
  if (a.length != b.length || a.data == b.data)
    return a.length == b.length;
  std::atomic<bool> differ = false;
  auto compare = [&](Range range) {
    if (!differ && std::memcmp(Words{a.data, bytes}.from(range.begin).data,
                               Words{b.data, bytes}.from(range.begin).data,
                               range.size() * bytes) != 0)
      differ = true;
  };
  compare({0, std::min(a.length, glance)});
  if (!differ && a.length > glance)
    context.forEachRange(a.length, compareWork, compare);
  return !differ;
}

bool haveSamePattern(Context &context, const Tensor &a, const Tensor &b) {
  if (a.values.length != b.values.length || !isLaidOutLike(a.type, a.sizes, b))
    return false;
  int bytes = indexBytes(a.type.wideIndices);
  for (int level = 0; level < a.rank(); ++level)
    if (!areEqual(context, a.pos[level], b.pos[level], bytes) ||
        !areEqual(context, a.crd[level], b.crd[level], bytes))
      return false;
  return true;
}

static bool ownsPattern(const Tensor &tensor) {
  return std::ranges::none_of(tensor.indexArrays(), [](UsedBuffer array) {
    return array.first.isBorrowed();
  });
}

void takePattern(Context &context, Tensor &result, const Tensor &source) {
  if (ownsPattern(source))
    return result.shareLevels(source, source.rank());
  for (int at = 0; at < source.rank(); ++at) {
    Level level = source.level(at);
    if (hasPos(level.kind))
      result.setPos(at, copyOf(context, level.pos, source.pos[at].length));
    if (hasCrd(level.kind))
      result.setCrd(at, copyOf(context, level.crd, source.crd[at].length));
  }
}

void shareIfAlike(Context &context, Tensor &result,
                  std::span<const Tensor *const> operands) {
  for (const Tensor *operand : operands)
    if (operand->values.length == result.values.length &&
        ownsPattern(*operand) && haveSamePattern(context, result, *operand)) {
      context.note("turned out to have an operand's entries, and shares its "
                   "index arrays");
      return result.shareLevels(*operand, result.rank());
    }
}

} // namespace halley::runtime
