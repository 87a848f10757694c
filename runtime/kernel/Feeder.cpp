#include "runtime/kernel/Feeder.h"

#include "runtime/kernel/Partition.h"

#include <algorithm>
#include <cstring>

namespace halley::runtime {

Feeder::Feed::Feed(Context &context, const Tensor &standIn)
    : standIn(standIn),
      assembly{standIn.recipe->launch,
               {standIn.type, standIn.sizes, standIn.recipe->fill},
               standIn.recipe->fold},
      assembler(context, workspace, assembly), writer(context, standIn.type) {
  assembler.writeTo(writer);
}

Feeder::Feeder(Context &context, const HalleyLaunch &launch)
    : context(context), launch(launch),
      arguments(launch.arguments,
                launch.arguments + std::strlen(launch.slotKinds)) {
  for (HalleyTensor *const *standIn = launch.feeds; *standIn; ++standIn)
    if (Tensor::of(*standIn).recipe)
      feeds.emplace_back(context, Tensor::of(*standIn));
}

bool Feeder::isNeeded(const HalleyLaunch &launch) {
  for (HalleyTensor *const *fed = launch.feeds; fed && *fed; ++fed)
    if (Tensor::of(*fed).recipe)
      return true;
  return false;
}

int64_t Feeder::makeStrip(Feed &feed, Range coordinates) {
  feed.strip.reset();
  feed.writer.clear();
  feed.assembler.runOver(coordinates, feed.assembly.launch.arguments);
  feed.strip = buildFromFibres(context, feed.assembly.blueprint,
                               feed.writer.copyOfWritten());

  auto replace = [&](const HalleyArray &old, const HalleyArray &made) {
    for (std::size_t slot = 0; slot < arguments.size(); ++slot)
      if (launch.slotKinds[slot] == 'a' &&
          launch.arguments[slot] == std::bit_cast<HalleySlot>(old.data))
        std::memcpy(&arguments[slot], &made, sizeof made);
  };
  for (int level = 0; level < feed.standIn.rank(); ++level) {
    replace(feed.standIn.pos[level], feed.strip->pos[level]);
    replace(feed.standIn.crd[level], feed.strip->crd[level]);
  }
  replace(feed.standIn.values, feed.strip->values);
  if (const auto &tally = feed.standIn.recipe->tally)
    *tally += feed.strip->values.length;
  return feed.strip->values.length;
}

/// A strip is measured in steps: entries of the weights, or else coordinates.
/// Its length follows what the last strip gave, so that it stays in the cache.
void Feeder::forEachStrip(int64_t part, int64_t parts,
                          FunctionRef<void(Range, const HalleySlot *)> visit) {
  constexpr int64_t maxSteps = 1 << 30, maxLength = 1 << 12, maxGrowth = 8;
  int64_t all = launch.weights ? launch.weights->values.length : launch.extent;
  int64_t steps = std::min(all, maxSteps) / parts + 1;
  auto startOf = [&](int64_t step) {
    return startOfPart(launch, part * steps + step, parts * steps);
  };
  int64_t begin = startOf(0), length = 1;
  for (int64_t step = 0; step < steps;) {
    step = std::min(step + length, steps);
    Range strip{begin, startOf(step)};
    int64_t entries = 0;
    if (!strip.empty()) {
      for (Feed &feed : feeds)
        entries += makeStrip(feed, strip);
      visit(strip, arguments.data());
    }
    begin = strip.end;
    length = std::clamp(length * entriesPerPart / (entries + 1), int64_t{1},
                        std::min(maxGrowth * length, maxLength));
  }
}

} // namespace halley::runtime
