#include "runtime/gpu/Schedule.h"

#include "runtime/gpu/Tensors.h"
#include "runtime/gpu/Twins.h"
#include "runtime/memory/Pool.h"

#include <algorithm>

namespace halley::runtime::gpu {

/// About as many threads as a large GPU keeps busy, and as many as a launch may
/// have.
static constexpr int64_t busyThreads = 1 << 17, mostThreadsOfAll = int64_t(1)
                                                                   << 31;
/// A fibre is long if it has this many times the usual length. Each class of
/// long ones has `classGrowth` times the lanes of the last.
static constexpr int64_t longRatio = 4, classGrowth = 8;
static constexpr int64_t iterationsPerLane = 3, indicesPerSector = 8;
/// So many lanes across read a whole sector of doubles.
static constexpr unsigned sectorBits = 2;

static unsigned floorBits(int64_t number) {
  return std::bit_width(Word(std::max<int64_t>(number, 1))) - 1;
}
static unsigned ceilingBits(int64_t number) {
  return floorBits(2 * std::min(number, tooMany / 2) - 1);
}

Schedule::Schedule(Gpu &gpu, const HalleyDeviceLaunch &launch)
    : gpu(gpu), launch(launch), tasks(launch.extent) {
  for (HalleyTensor *const *next = launch.walked; next && *next; ++next)
    if (!walked || (*next)->crd[launch.walkedLevel].length >
                       walked->crd[launch.walkedLevel].length)
      walked = &Tensor::of(*next);
  if (walked) {
    int64_t positions = walked->crd[launch.walkedLevel].length;
    tasks = launch.has(HalleyDeviceLaunch::SpansFibres)
                ? positions
                : std::min(positions, tasks);
  }
  if (const HalleyTensor *fibres = launch.fibres)
    length =
        fibres->crd[launch.along].length /
        std::max<int64_t>(parentsOf(Tensor::of(fibres), int(launch.along)), 1);
  else
    length = launch.along;
  tasks = std::max<int64_t>(tasks, 1);
}

Grid Schedule::whole(int64_t mostThreads) const {
  Grid grid{.extent = launch.extent};
  grid.acrossBits = ceilingBits(std::min(launch.across, warpSize));
  // A thread costs several iterations to start, so a long loop leaves each lane
  // a few.
  unsigned thrifty = floorBits(length / iterationsPerLane);
  unsigned coalescing =
      std::min(std::max(thrifty, floorBits(std::min(length, indicesPerSector))),
               floorBits(warpSize) - grid.acrossBits);
  unsigned filling =
      std::min(thrifty, floorBits((busyThreads / tasks) >> grid.acrossBits));
  grid.alongBits = launch.has(HalleyDeviceLaunch::IsStrided)
                       ? filling
                       : std::max(coalescing, filling);
  if (launch.has(HalleyDeviceLaunch::Cooperates))
    grid.alongBits = std::min(
        grid.alongBits,
        floorBits(gpu.device.largestBlockOf(*launch.kernel)) - grid.acrossBits);
  grid.endGroup = grid.groups =
      std::clamp<int64_t>(mostThreads >> grid.groupBits(), 1, tasks);
  if (walked && launch.has(HalleyDeviceLaunch::IsCut)) {
    grid.cuts = crdOf(gpu, *walked, 0);
    grid.cutCount = walked->crd[0].length;
  }
  return grid;
}

/// Lanes that cooperate beyond a warp have a block to themselves.
void Schedule::run(const Grid &grid) const {
  std::vector<const void *> parameters{&grid};
  for (int64_t slot = 0; slot < launch.argumentCount; ++slot)
    parameters.push_back(launch.arguments + slot);
  int64_t threads = (grid.endGroup - grid.firstGroup) << grid.groupBits(),
          lanes = int64_t(1) << (grid.acrossBits + grid.alongBits);
  bool ownsBlock =
      lanes > warpSize && launch.has(HalleyDeviceLaunch::Cooperates);
  gpu.device.launch(*launch.kernel, threads,
                    ownsBlock ? lanes : Gpu::blockFor(threads), parameters);
}

/// Once a block is full, lanes across make room for more along, by moving to
/// other blocks.
std::vector<Schedule::Class> Schedule::classesBeyond(const Grid &usual) const {
  unsigned blockBits = floorBits(gpu.device.largestBlockOf(*launch.kernel));
  unsigned fewestAcross = launch.has(HalleyDeviceLaunch::HasTiles)
                              ? std::min(usual.acrossBits, sectorBits)
                              : usual.acrossBits;
  std::vector<Class> classes;
  Grid grid = usual;
  for (int64_t least =
           longRatio * std::max(length, int64_t(1) << usual.alongBits);
       grid.alongBits + fewestAcross < blockBits; least *= classGrowth) {
    grid.alongBits = std::min(grid.alongBits + floorBits(classGrowth),
                              blockBits - fewestAcross);
    grid.acrossBits = std::min(usual.acrossBits, blockBits - grid.alongBits);
    grid.tileBits = usual.acrossBits - grid.acrossBits;
    classes.push_back({least, least * classGrowth, grid});
  }
  if (!classes.empty())
    classes.back().most = INT64_MAX;
  return classes;
}

/// The tasks of each class, which are kept with the pattern.
struct Schedule::Classes : Cache::Item {
  std::vector<std::pair<Vector, int64_t>> lists;
};

void Schedule::runBalanced() const {
  Grid usual = whole(mostThreadsOfAll);
  std::vector<Class> classes;
  if (launch.has(HalleyDeviceLaunch::IsBalanced))
    classes = classesBeyond(usual);
  if (classes.empty() || launch.fibres->crd[1].length <= classes.front().least)
    return run(usual);

  const Tensor &tensor = Tensor::of(launch.fibres);
  Array pos = posOf(gpu, tensor, 1);
  Cache::Key key;
  key.add(std::bit_cast<std::uintptr_t>(&busyThreads));
  key.add(tensor.posBuffer(1));
  key.add(classes.front().least);
  key.add(classes.size());
  Pool &pool = gpu.context.pool();
  auto known = std::static_pointer_cast<const Classes>(
      key.isUsable() ? pool.cache.find(key).item : nullptr);
  if (!known) {
    auto found = std::make_shared<Classes>();
    int64_t fibres = parentsOf(tensor, 1);
    Vector numbers = gpu.allocate(fibres + 1);
    for (const Class &each : classes) {
      gpu.run(MarkLong{numbers, pos, each.least, each.most}, fibres);
      gpu.scan(numbers, fibres);
      int64_t count = gpu.read(numbers, fibres);
      gpu.run(Keep{found->lists.emplace_back(gpu.allocate(count), count).first,
                   {},
                   numbers},
              count ? fibres : 0);
    }
    if (key.isUsable())
      pool.cache.keep(key, found, pool.cacheBudget());
    known = found;
  }

  for (std::size_t number = classes.size(); number-- > 0;) {
    Grid &grid = classes[number].grid;
    std::tie(grid.tasks, grid.groups) = known->lists[number];
    grid.endGroup = grid.groups;
    run(grid);
    if (grid.groups > 0)
      usual.pos = pos;
  }
  usual.longest = classes.front().least;
  run(usual);
}

} // namespace halley::runtime::gpu
