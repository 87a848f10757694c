#include "runtime/kernel/Partition.h"

#include <algorithm>

namespace halley::runtime {

/// The coordinate where `part` starts, if parts have equal numbers of entries.
/// Entries that repeat a coordinate, as in COO, thus stay in one part. A dense
/// level's rows cost something even if empty, so each counts as an entry too.
static int64_t balancedBoundary(const Tensor &weights, int64_t part,
                                int64_t parts) {
  Level top = weights.level(0);
  int64_t positions = weights.positionCount(0);
  auto weightBefore = [&](int64_t position) {
    return weights.entriesBefore(0, position) +
           (isDense(top.kind) ? position : 0);
  };
  int64_t target = splitPoint(weightBefore(positions), part, parts);
  int64_t position = partitionPoint(
      {0, positions}, [&](int64_t at) { return weightBefore(at) < target; });
  return position < positions ? top.coordinate(0, position) : top.size;
}

int64_t startOfPart(const HalleyLaunch &launch, int64_t part, int64_t parts) {
  if (part == 0 || part == parts)
    return part == 0 ? 0 : launch.extent;
  if (!launch.weights)
    return splitPoint(launch.extent, part, parts);
  return std::min(launch.extent,
                  balancedBoundary(Tensor::of(launch.weights), part, parts));
}

Range coordinatesOfPart(const HalleyLaunch &launch, int64_t part,
                        int64_t parts) {
  return {startOfPart(launch, part, parts),
          startOfPart(launch, part + 1, parts)};
}

} // namespace halley::runtime
