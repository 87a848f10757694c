// Runs kernels whose result is allocated beforehand.
#include "runtime/kernel/Runner.h"

#include "runtime/context/Copy.h"
#include "runtime/kernel/Feeder.h"
#include "runtime/kernel/Partition.h"
#include "runtime/support/Fold.h"

#include <algorithm>
#include <cstring>

using namespace halley::runtime;

Runner::Runner(Context &context, const HalleyLaunch &launch,
               const Folder *folder)
    : HalleyPart{}, context(context), launch(launch), folder(folder) {}

Runner::~Runner() = default;

void Runner::runOver(Range coordinates, const HalleySlot *arguments) {
  begin = coordinates.begin;
  end = coordinates.end;
  launch.kernel(this, arguments);
}

void Runner::run(int64_t part, int64_t parts) {
  if (!Feeder::isNeeded(launch))
    return runOver(coordinatesOfPart(launch, part, parts), launch.arguments);
  if (!feeder)
    feeder = std::make_unique<Feeder>(context, launch);
  std::vector<Bits> totals;
  feeder->forEachStrip(part, parts, [&](Range strip, const HalleySlot *fed) {
    runOver(strip, fed);
    if (folder)
      totals.push_back(*static_cast<Bits *>(values));
  });
  if (folder)
    *static_cast<Bits *>(values) = folder->all(
        folder->identity, totals.data(), std::ssize(totals), sizeof(Bits));
}

/// The answer depends only on the launch, so every part takes the same path.
void *Runner::scratchTable(int64_t which, int64_t bytes) {
  constexpr double bytesClearedPerIteration = 16, freeBytes = 1024;
  constexpr int64_t maxBytes = 1 << 30;
  if (which < std::ssize(tables) && tables[which])
    return tables[which].data();
  double workEach = launch.work / context.threadsFor(launch.work);
  if (bytes > maxBytes ||
      double(bytes) > freeBytes + bytesClearedPerIteration * workEach)
    return nullptr;
  tables.resize(std::max(std::ssize(tables), which + 1));
  tables[which] = context.allocateZeros(bytes, 1);
  return tables[which].data();
}

void *halley_scratch_table(HalleyPart *part, int64_t which, int64_t bytes) {
  return static_cast<Runner *>(part)->scratchTable(which, bytes);
}

/// valuesOf(part) is called on the part's thread, just before it runs.
template <class ValuesOf>
static void runParts(Context &context, const HalleyLaunch &launch,
                     int64_t parts, ValuesOf valuesOf,
                     const Folder *folder = nullptr) {
  PerThread runners(context, parts,
                    [&](int) { return Runner(context, launch, folder); });
  auto runPart = [&](int64_t part, int thread) {
    Runner &runner = runners[thread];
    runner.values = valuesOf(part);
    runner.run(part, parts);
  };
  if (parts == 1)
    runPart(0, 0);
  else
    context.forEachPart(parts, runPart);
}

void halley_launch(HalleyContext *opaque, HalleySite site,
                   const HalleyLaunch *launch) {
  Context &context = Context::enter(opaque, site);
  runParts(context, *launch, partCount(context, *launch),
           [](int64_t) { return nullptr; });
}

void halley_reduce(HalleyContext *opaque, HalleySite site,
                   const HalleyLaunch *launch, int64_t code, int64_t fold,
                   HalleySlot *result) {
  Context &context = Context::enter(opaque, site);
  Element element = Element::decode(code);
  Folder folder = Folder::of(element, static_cast<Fold>(fold));
  int64_t parts = partCount(context, *launch);
  Bits first = folder.identity;
  std::vector<Bits> rest(parts - 1, folder.identity);
  runParts(
      context, *launch, parts,
      [&](int64_t part) { return part == 0 ? &first : &rest[part - 1]; },
      &folder);
  Bits total = folder.all(first, rest.data(), parts - 1, sizeof(Bits));
  std::memcpy(result, &total, element.bytes);
}

/// Each part but the first costs a fill and a merge of `accumulators` values.
static int64_t accumulatingPartCount(const Context &context,
                                     const HalleyLaunch &launch,
                                     int64_t accumulators) {
  if (partCount(context, launch) == 1)
    return 1;
  double affordable = 1 + launch.work / double(accumulators + 1);
  return int64_t(
      std::min<double>({affordable, double(context.threadsFor(launch.work)),
                        double(launch.extent)}));
}

void halley_accumulate(HalleyContext *opaque, HalleySite site,
                       const HalleyLaunch *launch, HalleyTensor *target,
                       int64_t fold) {
  Context &context = Context::enter(opaque, site);
  Folder folder =
      Folder::of(Tensor::of(target).type.element, static_cast<Fold>(fold));
  Words totals = Tensor::of(target).valueWords();
  int64_t count = target->values.length;
  int64_t parts = accumulatingPartCount(context, *launch, count);

  std::vector<Buffer> partials(parts - 1);
  runParts(context, *launch, parts, [&](int64_t part) {
    if (part == 0)
      return totals.data;
    Buffer &partial = partials[part - 1] =
        context.allocate(count, totals.bytes);
    fillWords({partial.data(), totals.bytes}, count, folder.identity);
    return partial.data();
  });
  context.forEachRange(count, double(parts - 1), [&](Range range) {
    for (const Buffer &partial : partials)
      folder.merge(totals.from(range.begin).data,
                   Words{partial.data(), totals.bytes}.from(range.begin).data,
                   range.size());
  });
}
