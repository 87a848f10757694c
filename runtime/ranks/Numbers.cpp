// The numbers that all ranks must agree on.
#include "runtime/ranks/Blocks.h"
#include "runtime/support/Fold.h"

using namespace halley::runtime;

void halley_split(HalleyContext *opaque, HalleySite site, int64_t sizeCount,
                  const int64_t *sizes, HalleyTensor *const *tensors,
                  HalleySplit *split) {
  Context &context = Context::enter(opaque, site);
  int64_t points = 1;
  for (int64_t size : std::span(sizes, sizeCount))
    points = saturatingProduct(points, std::max<int64_t>(size, 0));
  bool isWorthIt = points >= context.grain;
  for (; tensors && *tensors; ++tensors)
    isWorthIt |= Tensor::of(*tensors).wholeSize ||
                 (*tensors)->values.length >= context.grain;
  *split = {0, sizes[0], -1};
  if (!isWorthIt)
    return;
  Group &group = Group::of(context);
  Range own = blockOf(group.boundsFor(sizes[0]), group.rank);
  *split = {own.begin, own.size(), sizes[0]};
}

int64_t halley_whole_size(HalleyTensor *handle) {
  const Tensor &tensor = Tensor::of(handle);
  return tensor.wholeSize.value_or(tensor.levelSize(0));
}

int64_t halley_whole_nnz(HalleyContext *opaque, HalleySite site,
                         HalleyTensor *tensor) {
  Context &context = Context::enter(opaque, site);
  return Tensor::of(tensor).wholeSize
             ? Group::of(context).sum(tensor->values.length)
             : tensor->values.length;
}

void halley_fold_ranks(HalleyContext *opaque, HalleySite site, int64_t cut,
                       int64_t code, int64_t fold, int64_t isPresent,
                       HalleySlot *value) {
  if (cut < 0)
    return;
  struct Vote {
    Bits value;
    int64_t isPresent;
  };
  Element element = Element::decode(code);
  std::vector<Vote> votes =
      Group::of(Context::enter(opaque, site))
          .gather(Vote{loadBits(value, element.bytes), isPresent});
  std::erase_if(votes, [](const Vote &vote) { return !vote.isPresent; });
  if (!votes.empty())
    Words{value, element.bytes}.store(
        0, Folder::of(element, Fold(fold))
               .all(votes[0].value, votes.data() + 1, std::ssize(votes) - 1,
                    sizeof(Vote)));
}
