#include "runtime/ranks/Layouts.h"

#include "runtime/ranks/Halo.h"
#include "runtime/ranks/Mail.h"
#include "runtime/support/Message.h"

#include <algorithm>

namespace halley::runtime {

static constexpr Coordinates sameDimensions = {0, 1, 2, 3, 4, 5, 6, 7};

static TensorRef markBlocked(TensorRef block, int64_t wholeSize) {
  block->wholeSize = wholeSize;
  return block;
}

/// Once for each statement, if `bytes` are a burden to one rank.
static void warnIfLarge(Context &context, int64_t bytes, const char *what) {
  constexpr int64_t largeBytes = 64 << 20;
  if (bytes >= largeBytes && Group::of(context).count > 1 &&
      context.warnedSites.insert(context.site).second)
    context.warn(what + (" a whole tensor of " + formatBytes(double(bytes))) +
                 " here, which more ranks will not make smaller");
}

TensorRef wholeOf(Context &context, const Tensor &tensor) {
  if (!tensor.wholeSize)
    return tensor.share();
  Group &group = Group::of(context);
  warnIfLarge(context, group.sum(tensor.bytes()), "every rank gathers");
  return fetchRows(context, tensor, *planEverything(group, *tensor.wholeSize));
}

namespace {

/// Some rank's entries of a tensor.
struct Portion {
  /// Null if it has none.
  const Tensor *tensor;
  /// What to add to the coordinates, by level.
  Coordinates shift{};
  /// Its dimension for each of the whole's.
  const int64_t *from = sameDimensions.data();
};

} // namespace

/// This rank's block along `level`, of the tensor that all ranks' portions
/// make.
static TensorRef blockFrom(Context &context, const Portion &portion,
                           const Blueprint &whole, int level,
                           std::optional<Fold> fold = {}) {
  TensorType type = entryTypeFor(whole.type, whole.sizes);
  auto list = [&](Range range) {
    EntryChunk chunk(context, type, range.size());
    if (range.empty())
      return chunk;
    // Each of the portion's levels is listed in the array that it becomes.
    EntryChunk crossed = chunk;
    const auto &dimensions = portion.tensor->type.dimensions;
    for (int to = 0; to < type.rank; ++to)
      crossed.crd[std::ranges::find(dimensions,
                                    portion.from[type.dimensions[to]]) -
                  dimensions.begin()] = chunk.crd[to];
    listEntries(*portion.tensor, range, portion.shift, crossed);
    chunk.count = crossed.count;
    return chunk;
  };
  auto keep = [](int64_t) {};
  int64_t count = portion.tensor ? portion.tensor->entryCount() : 0;
  return buildBlock(context, whole, {type, count, list, keep, {level, level}},
                    fold);
}

TensorRef redistribute(Context &context, const Tensor &blocked,
                       const TensorType &type, const int64_t *from) {
  Coordinates old = wholeSizesOf(blocked), sizes{};
  for (int dimension = 0; dimension < type.rank; ++dimension)
    sizes[dimension] = old[from[dimension]];
  return markBlocked(
      blockFrom(context, {&blocked, {rowsOf(context, blocked).begin}, from},
                {type, sizes.data()}, 0),
      sizes[type.dimensions[0]]);
}

TensorRef spread(Context &context, const TensorType &type, TensorRef tensor) {
  Group &group = Group::of(context);
  HalleyTensor shape =
      group.gather(tensor ? HalleyTensor(*tensor) : HalleyTensor{}).front();
  if (tensor)
    warnIfLarge(context, tensor->bytes(), "one rank reads");
  TensorRef block =
      markBlocked(blockFrom(context, {tensor.get()}, {type, shape.sizes}, 0),
                  shape.sizes[type.dimensions[0]]);
  return std::max(shape.values.length, *block->wholeSize) < context.grain
             ? wholeOf(context, *block)
             : std::move(block);
}

static TensorRef combineDense(Context &context, const Tensor &partial,
                              Fold fold, const HalleyRows *rows) {
  int64_t size = partial.levelSize(0);
  auto plan = rows ? planHalo(context, size, *rows)
                   : planEverything(Group::of(context), size);
  TensorRef block = markBlocked(foldRows(context, partial, *plan, fold), size);
  return partial.entryCount() < context.grain ? wholeOf(context, *block)
                                              : std::move(block);
}

/// What halley_combine gives where the one partial result has all the entries.
static TensorRef reformat(Context &context, const Tensor &partial,
                          const Blueprint &whole) {
  if (partial.type == whole.type)
    return partial.share();
  EntryChunk chunk(context, whole.type, partial.entryCount());
  listEntries(partial, {0, partial.entryCount()}, {}, chunk);
  return buildFromEntries(context, whole, {chunk}, Fold::Any);
}

} // namespace halley::runtime

using namespace halley::runtime;

HalleyTensor *halley_whole(HalleyContext *opaque, HalleySite site,
                           HalleyTensor *tensor) {
  Context &context = Context::enter(opaque, site);
  return context.adopt(wholeOf(context, Tensor::of(tensor)));
}

HalleyTensor *halley_block(HalleyContext *opaque, HalleySite site,
                           HalleyTensor *handle, int64_t cut, int64_t level) {
  Context &context = Context::enter(opaque, site);
  const Tensor &tensor = Tensor::of(handle);
  if (cut < 0)
    return context.adopt(wholeOf(context, tensor));
  Group &group = Group::of(context);
  if (!tensor.wholeSize)
    return context.adopt(sliceOf(context, tensor, static_cast<int>(level),
                                 blockOf(group.boundsFor(cut), group.rank)));
  if (level == 0)
    return context.adopt(tensor.shallowCopy());
  return context.adopt(blockFrom(
      context, {&tensor, {rowsOf(context, tensor).begin}},
      {tensor.type, wholeSizesOf(tensor).data()}, static_cast<int>(level)));
}

HalleyTensor *halley_own(HalleyContext *opaque, HalleySite site,
                         HalleyTensor *block, int64_t cut) {
  const Tensor &tensor = Tensor::of(block);
  return Context::enter(opaque, site)
      .adopt(cut < 0 ? tensor.share() : markBlocked(tensor.shallowCopy(), cut));
}

HalleyTensor *halley_halo(HalleyContext *opaque, HalleySite site,
                          HalleyTensor *handle, const HalleyRows *rows) {
  Context &context = Context::enter(opaque, site);
  const Tensor &tensor = Tensor::of(handle);
  return context.adopt(
      tensor.wholeSize
          ? surroundWithRows(context, tensor,
                             *planHalo(context, *tensor.wholeSize, *rows))
          : tensor.share());
}

HalleyTensor *halley_redistribute(HalleyContext *opaque, HalleySite site,
                                  HalleyTensor *source, HalleyType type,
                                  const int64_t *from) {
  if (!Tensor::of(source).wholeSize)
    return halley_convert(opaque, site, source, type, from);
  Context &context = Context::enter(opaque, site);
  return context.adopt(redistribute(context, Tensor::of(source),
                                    TensorType::decode(type), from));
}

HalleyTensor *halley_combine(HalleyContext *opaque, HalleySite site,
                             HalleyTensor *handle, int64_t cut, HalleyType code,
                             const HalleySlot *fill, int64_t level,
                             int64_t fold, const HalleyRows *rows) {
  Context &context = Context::enter(opaque, site);
  const Tensor &partial = Tensor::of(handle);
  Coordinates sizes = std::to_array(partial.sizes);
  TensorType type = TensorType::decode(code);
  Blueprint whole{type, sizes.data(), loadBits(fill, type.element.bytes)};
  if (cut < 0)
    return context.adopt(reformat(context, partial, whole));
  if (level < 0 && isDense(partial.type))
    return context.adopt(combineDense(context, partial, Fold(fold), rows));
  Portion portion{&partial};
  if (level >= 0) {
    Group &group = Group::of(context);
    sizes[type.dimensions[level]] = cut;
    portion.shift[level] = group.boundsFor(cut)[group.rank];
  }
  return context.adopt(markBlocked(
      blockFrom(context, portion, whole, 0,
                level < 0 ? std::optional(Fold(fold)) : std::nullopt),
      sizes[type.dimensions[0]]));
}
