// Replacing all of a sparse tensor that lies beneath some leading coordinates.
#include "runtime/assembly/Build.h"
#include "runtime/operations/SetEntry.h"
#include "runtime/tensor/Walk.h"

#include <algorithm>

using namespace halley::runtime;

namespace {

struct Slice {
  const Tensor &entries;
  std::span<const int64_t> prefix;

  /// Whether these coordinates, by level, lie before, in or after the slice.
  std::strong_ordering place(const int64_t *coordinates) const {
    return std::lexicographical_compare_three_way(
        coordinates, coordinates + prefix.size(), prefix.begin(), prefix.end());
  }

  /// The first `count` coordinates of one of `entries`, in the whole tensor.
  Coordinates inTensor(const int64_t *own, int count) const {
    Coordinates coordinates;
    std::copy_n(own, count, coordinates.begin());
    std::ranges::copy(prefix, coordinates.begin());
    return coordinates;
  }
};

/// Setting an entry takes as long as copying several.
bool isWorthAppending(const Tensor &tensor, const Slice &slice) {
  constexpr int64_t copiesPerEntry = 16;
  int64_t stored = tensor.values.length + tensor.pos[tensor.lazyLevel()].length;
  return slice.entries.values.length <= stored / copiesPerEntry + 1 &&
         (tensor.values.length == 0 ||
          slice.place(tensor.lastEntry().data()) < 0);
}

TensorRef splice(Context &context, const Tensor &tensor, const Slice &slice) {
  FibreWriter writer(context, tensor.type);
  int last = tensor.rank() - 1;
  auto copy = [&](const Tensor &from, const int64_t *prefix, int64_t parent,
                  Range fibre) {
    writer.copy(from, parent, fibre);
    writer.close(prefix, fibre.size());
  };
  Range rest{0, tensor.values.length};
  forEachFibre(tensor, rest,
               [&](const int64_t *at, int64_t parent, Range fibre) {
                 if (slice.place(at) < 0)
                   copy(tensor, at, parent, fibre);
                 if (slice.place(at) <= 0)
                   rest.begin = fibre.end;
               });
  forEachFibre(slice.entries, {0, slice.entries.values.length},
               [&](const int64_t *at, int64_t parent, Range fibre) {
                 copy(slice.entries, slice.inTensor(at, last).data(), parent,
                      fibre);
               });
  forEachFibre(tensor, rest,
               [&](const int64_t *at, int64_t parent, Range fibre) {
                 copy(tensor, at, parent, fibre);
               });
  return buildFromFibres(context, {tensor.type, tensor.sizes},
                         std::move(writer).finish());
}

} // namespace

HalleyTensor *halley_set_slice(HalleyContext *opaque, HalleySite site,
                               HalleyTensor *handle, HalleyTensor *entries,
                               int64_t levels, const int64_t *prefix,
                               int64_t isLazy) {
  Context &context = Context::enter(opaque, site);
  TensorRef consumed = context.reclaim(entries);
  Slice slice{*consumed, std::span(prefix, levels)};
  Tensor &tensor = unshared(context, handle);
  if (!isWorthAppending(tensor, slice)) {
    tensor.settle();
    return context.adopt(splice(context, *context.reclaim(&tensor), slice));
  }
  forEachEntry(*consumed, {0, consumed->values.length},
               [&](const int64_t *own, int64_t at) {
                 setEntry(context, tensor,
                          slice.inTensor(own, tensor.rank()).data(),
                          consumed->valueWords().load(at));
               });
  if (!isLazy)
    tensor.settle();
  return &tensor;
}
