// Finds out, and remembers, whether a tensor's values are all the same.
#include "runtime/context/Context.h"
#include "runtime/memory/Pool.h"

#include <cstring>

using namespace halley::runtime;

namespace {

struct Verdict : Cache::Item {
  std::atomic<bool> isUniform = true;
};

/// Whether each value in `range` equals the next.
bool areAlike(Words values, Range range) {
  return std::memcmp(values.from(range.begin).data,
                     values.from(range.begin + 1).data,
                     range.size() * values.bytes) == 0;
}

bool isUniform(Context &context, const Tensor &tensor) {
  constexpr int64_t sampled = 16;
  Words values = tensor.valueWords();
  int64_t pairs = tensor.values.length - 1;
  if (pairs < context.grain || tensor.recipe || !context.reuses() ||
      !areAlike(values, {0, std::min(sampled, pairs)}))
    return false;
  Cache::Key key;
  key.add(std::bit_cast<std::uintptr_t>(&isUniform));
  key.add(pairs);
  key.add(tensor.valuesBuffer());
  if (!key.isUsable())
    return false;
  Pool &pool = context.pool();
  auto [item, isRepeat] = pool.cache.find(key);
  if (!item && isRepeat) {
    auto verdict = std::make_shared<Verdict>();
    context.forEachRange(pairs, 1, [&](Range range) {
      if (verdict->isUniform && !areAlike(values, range))
        verdict->isUniform = false;
    });
    pool.cache.keep(key, item = verdict, pool.cacheBudget());
  }
  return item && static_cast<const Verdict &>(*item).isUniform;
}

} // namespace

int64_t halley_is_uniform(HalleyContext *opaque, HalleySite site,
                          HalleyTensor *tensor) {
  Context &context = Context::enter(opaque, site);
  if (!isUniform(context, Tensor::of(tensor)))
    return 0;
  context.note("read one of its values, as they are all the same");
  return 1;
}
