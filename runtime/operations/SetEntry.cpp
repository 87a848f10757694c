// Setting one entry of a tensor of any format, by opening a gap in each array.
#include "runtime/operations/SetEntry.h"

#include "runtime/context/Copy.h"

#include <algorithm>
#include <cstring>

namespace halley::runtime {
namespace {

/// Descends to the entry, inserting whatever is missing on the way. The tensor
/// is its own, but any of the arrays may be shared.
class Setter {
public:
  Setter(Context &context, Tensor &tensor, const int64_t *coordinates)
      : context(context), tensor(tensor), coordinates(coordinates) {}

  void set(Bits value) {
    for (int level = 0, end; level < tensor.rank(); level = end) {
      end = groupEnd(tensor.type, level);
      if (isDense(tensor.type.kinds[level]))
        descendDense(level);
      else
        descendGroup(level, end);
    }
    if (!inserted.empty() || !tensor.valuesBuffer().isWritable())
      tensor.setValues(withGap(tensor.valuesBuffer(), tensor.valueWords(),
                               tensor.values.length, inserted, 0));
    tensor.valueWords().store(position, value);
  }

private:
  /// A buffer that may be written, with `gap` opened and filled with `word`.
  /// Growing by half makes a run of appends take amortised constant time.
  Buffer withGap(const Buffer &buffer, Words from, int64_t length, Range gap,
                 Bits word) {
    int64_t needed = length + gap.size();
    bool fits = buffer.isWritable() && needed <= buffer.capacity() / from.bytes;
    Buffer result =
        fits ? buffer
             : context.allocate(needed + (gap.empty() ? 0 : length / 2),
                                from.bytes);
    Words to{result.data(), from.bytes};
    if (!fits)
      copyWords(to, from, gap.begin);
    if (!fits || !gap.empty())
      std::memmove(to.from(gap.end).data, from.from(gap.begin).data,
                   (length - gap.begin) * from.bytes);
    fillWords(to.from(gap.begin), gap.size(), word);
    return result;
  }

  void descendDense(int level) {
    int64_t size = tensor.levelSize(level);
    inserted = {saturatingProduct(inserted.begin, size),
                saturatingProduct(inserted.end, size)};
    position = saturatingProduct(position, size) + coordinates[level];
  }

  /// How the group's coordinates at `candidate` compare with the entry's.
  std::strong_ordering compare(int first, int end, int64_t candidate) const {
    for (int level = first; level < end; ++level)
      if (auto order =
              tensor.level(level).crd[candidate] <=> coordinates[level];
          order != 0)
        return order;
    return std::strong_ordering::equal;
  }

  void descendGroup(int first, int end) {
    if (first == tensor.lazyLevel())
      tensor.settle(position + 1);
    Level level = tensor.level(first);
    if (!inserted.empty())
      return insert(first, end, level.firstChild(inserted.begin));
    Range siblings = level.children(position);
    auto isBefore = [&](int64_t at) { return compare(first, end, at) < 0; };
    int64_t child = siblings.empty() || isBefore(siblings.end - 1)
                        ? siblings.end
                        : partitionPoint(siblings, isBefore);
    if (child < siblings.end && compare(first, end, child) == 0)
      position = child;
    else
      insert(first, end, child);
  }

  /// Any parents just inserted start out empty; then the entry's own gains
  /// `child`, which moves every later boundary along.
  void moveBounds(int first, int64_t child) {
    Level level = tensor.level(first);
    Range gap{level.beginSlot(inserted.begin), level.beginSlot(inserted.end)};
    Buffer buffer = withGap(tensor.posBuffer(first), level.pos,
                            tensor.pos[first].length, gap, child);
    visitIndex(level.pos.bytes, [&]<class Word>() {
      Word *pos = buffer.as<Word>();
      std::for_each(pos + level.endSlot(position),
                    pos + tensor.posLength(first),
                    [](Word &boundary) { ++boundary; });
    });
    tensor.setPos(first, std::move(buffer));
  }

  void insert(int first, int end, int64_t child) {
    checkIndexWidth(tensor.type, tensor.crd[first].length + 1,
                    "an entry count");
    bool isLazy = first == tensor.lazyLevel();
    if (isLazy && child == tensor.crd[first].length &&
        tensor.posBuffer(first).isWritable()) {
      tensor.appendLazily(position);
    } else {
      if (isLazy)
        tensor.settle();
      moveBounds(first, child);
    }

    position = child;
    inserted = {child, child + 1};
    for (int at = first; at < end; ++at)
      tensor.setCrd(at,
                    withGap(tensor.crdBuffer(at), tensor.level(at).crd,
                            tensor.crd[at].length, inserted, coordinates[at]));
  }

  Context &context;
  Tensor &tensor;
  const int64_t *coordinates;
  /// In the level reached so far: the entry's position, and those that are new.
  int64_t position = 0;
  Range inserted;
};

} // namespace

void setEntry(Context &context, Tensor &tensor, const int64_t *coordinates,
              Bits value) {
  Setter(context, tensor, coordinates).set(value);
}

Tensor &unshared(Context &context, HalleyTensor *consumed) {
  Tensor &tensor = Tensor::of(consumed);
  if (!tensor.isShared())
    return tensor;
  tensor.settle();
  return Tensor::of(context.adopt(context.reclaim(consumed)->shallowCopy()));
}

} // namespace halley::runtime

using namespace halley::runtime;

HalleyTensor *halley_set_entry(HalleyContext *opaque, HalleySite site,
                               HalleyTensor *handle, const int64_t *coordinates,
                               const HalleySlot *value, int64_t isLazy) {
  Context &context = Context::enter(opaque, site);
  Tensor &tensor = unshared(context, handle);
  Coordinates byLevel;
  for (int level = 0; level < tensor.rank(); ++level)
    byLevel[level] = coordinates[tensor.type.dimensions[level]];
  setEntry(context, tensor, byLevel.data(),
           loadBits(value, tensor.type.element.bytes));
  if (!isLazy)
    tensor.settle();
  return &tensor;
}

void halley_settle(HalleyContext *, HalleySite, HalleyTensor *handle,
                   int64_t last) {
  Tensor &tensor = Tensor::of(handle);
  int64_t rows = tensor.levelSize(0);
  if (last < 0 || last >= rows)
    return tensor.settle();
  tensor.settle((last + 1) * (tensor.parentCount(tensor.lazyLevel()) / rows));
}
