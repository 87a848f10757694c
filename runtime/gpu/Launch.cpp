// Runs generated kernels. One whose entries have no places of their own runs
// twice: to count each thread's entries, and then to list them. The list is
// sorted stably and folded, so no sum depends on the order in which threads
// run.
#include "runtime/gpu/Schedule.h"
#include "runtime/gpu/Tensors.h"
#include "runtime/gpu/Twins.h"

#include <algorithm>

using namespace halley::runtime;
using namespace halley::runtime::gpu;

/// Each such thread leaves a number in memory.
static constexpr int64_t mostFoldingThreads = 1 << 18,
                         mostEmittingThreads = 1 << 24;
/// How many entries are listed before they are folded, in grains.
static constexpr int64_t grainsPerBatch = 1024;

/// The distinct entries, in order. `sizes` bound their coordinates.
static Entries emitted(Gpu &gpu, const HalleyDeviceLaunch &launch,
                       std::span<const int64_t> sizes, Element element,
                       Fold fold, bool isOrdered) {
  Schedule schedule(gpu, launch);
  Grid grid = schedule.whole(mostEmittingThreads);

  Vector counts = gpu.allocate((grid.groups << grid.groupBits()) + 1);
  grid.counts = counts;
  schedule.run(grid);
  gpu.scan(counts, grid.groups << grid.groupBits());
  auto entriesBefore = [&](int64_t group) {
    return gpu.read(counts, group << grid.groupBits());
  };

  auto tidied = [&](const Entries &entries) {
    return isOrdered ? entries
                     : folded(gpu, sorted(gpu, entries, sizes),
                              foldingOf(element, fold));
  };
  int64_t total = entriesBefore(grid.groups), done = 0;
  int64_t batch =
      isOrdered ? total : saturatingProduct(gpu.context.grain, grainsPerBatch);
  std::vector<Entries> lists;
  do {
    int64_t end = total;
    grid.endGroup = grid.groups;
    if (total - done > batch) {
      grid.endGroup = partitionPoint(
          {grid.firstGroup + 1, grid.groups},
          [&](int64_t group) { return entriesBefore(group) - done < batch; });
      end = entriesBefore(grid.endGroup);
    }
    Entries entries(gpu, std::ssize(sizes), end - done, element.bytes);
    grid.values = entries.values;
    grid.columns = entries.columns;
    grid.columnLength = entries.count;
    grid.next = -done;
    if (entries.count > 0)
      schedule.run(grid);
    lists.push_back(tidied(entries));
    grid.firstGroup = grid.endGroup;
    done = end;
  } while (done < total);
  return lists.size() == 1
             ? lists.front()
             : tidied(concatenated(gpu, std::exchange(lists, {})));
}

void halley_device_launch(HalleyContext *opaque, HalleySite site,
                          const HalleyDeviceLaunch *launch) {
  Gpu gpu(opaque, site);
  Schedule(gpu, *launch).runBalanced();
}

void halley_device_reduce(HalleyContext *opaque, HalleySite site,
                          const HalleyDeviceLaunch *launch, int64_t code,
                          int64_t fold, HalleySlot *result) {
  Gpu gpu(opaque, site);
  Element element = Element::decode(code);
  Schedule schedule(gpu, *launch);
  Grid grid = schedule.whole(mostFoldingThreads);
  Vector shares = gpu.allocate(grid.groups + 1, element.bytes);
  grid.values = shares;
  schedule.run(grid);
  int64_t threads =
      std::min<int64_t>(std::bit_floor(Word(grid.groups)), largestBlock);
  gpu.run(FoldAll{shares.from(grid.groups), shares, grid.groups,
                  foldingOf(element, Fold(fold))},
          threads, threads);
  gpu.download(result, shares.from(grid.groups), element.bytes);
}

void halley_device_accumulate(HalleyContext *opaque, HalleySite site,
                              const HalleyDeviceLaunch *launch,
                              HalleyTensor *handle, int64_t fold) {
  Gpu gpu(opaque, site);
  const Tensor &target = Tensor::of(handle);
  Entries entries =
      emitted(gpu, *launch, {&target.values.length, 1}, target.type.element,
              Fold(fold), /*isOrdered=*/false);
  gpu.run(Scatter{valuesOf(gpu, target), entries.values, entries.columns,
                  foldingOf(target.type.element, Fold(fold))},
          entries.count);
}

HalleyTensor *halley_device_assemble(HalleyContext *opaque, HalleySite site,
                                     const HalleyDeviceLaunch *launch,
                                     HalleyType code, const int64_t *sizes,
                                     const HalleySlot *fill, int64_t isOrdered,
                                     int64_t fold, HalleyTensor *pattern,
                                     int64_t sharedLevels) {
  Gpu gpu(opaque, site);
  TensorType type = TensorType::decode(code);
  std::vector<int64_t> byLevel(type.rank);
  for (int level = 0; level < type.rank; ++level)
    byLevel[level] = sizes[type.dimensions[level]];
  return gpu.context.adopt(
      build(gpu,
            {type, sizes, loadBits(fill, type.element.bytes),
             static_cast<Tensor *>(pattern), int(sharedLevels)},
            emitted(gpu, *launch, byLevel, type.element, Fold(fold),
                    isOrdered != 0)));
}
