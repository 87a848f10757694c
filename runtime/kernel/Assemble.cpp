// Kernels that find their result's entries as they run.
#include "runtime/assembly/Sort.h"
#include "runtime/kernel/Runner.h"
#include "runtime/kernel/Workspace.h"

using namespace halley::runtime;

namespace {

struct Assembly {
  const HalleyLaunch &launch;
  Blueprint blueprint;
  Fold fold;
};

class Assembler : public Runner {
public:
  Assembler(Context &context, const Assembly &assembly)
      : Runner(context, assembly.launch), type(assembly.blueprint.type),
        gathered(context, type.element, assembly.fold,
                 assembly.blueprint.sizes[type.dimensions[type.rank - 1]]) {}

  static Assembler &of(HalleyPart *part) {
    return *static_cast<Assembler *>(part);
  }

  void runOrdered(int64_t part, int64_t parts, FibreWriter &output) {
    writer = &output;
    run(part, parts);
  }

  std::vector<EntryChunk> runUnordered(int64_t part, int64_t parts) {
    if (!staging)
      writer = &staging.emplace(context, type);
    run(part, parts);
    return std::move(chunks);
  }

  void reserve(int64_t count) {
    writer->reserve(count);
    crd = writer->crdRoom().data;
    values = writer->valueRoom().data;
  }

  void closeFibre(const int64_t *prefix, int64_t count) {
    if (staging)
      collectFibre(prefix, count);
    else
      writer->close(prefix, count);
  }

  void add(int64_t coordinate, HalleySlot value) {
    gathered.add(*this, coordinate, value);
  }

  void drain(const int64_t *prefix) {
    closeFibre(prefix, gathered.drain(*writer));
  }

  /// Chunks grow geometrically, and a full one is never copied.
  void collect(const int64_t *coordinates, HalleySlot value) {
    constexpr int64_t firstChunk = 32, largestChunk = 1 << 20;
    if (chunks.empty())
      chunks.emplace_back(context, type, firstChunk);
    else if (int64_t count = chunks.back().count;
             count == chunks.back().capacity)
      chunks.emplace_back(context, type, std::min(2 * count, largestChunk));
    chunks.back().append(coordinates, value);
  }

private:
  [[gnu::noinline]] void collectFibre(const int64_t *prefix, int64_t count) {
    Words lastCrd = writer->crdRoom(), room = writer->valueRoom();
    Coordinates coordinates;
    std::copy_n(prefix, type.rank - 1, coordinates.begin());
    for (int64_t at = 0; at < count; ++at) {
      coordinates[type.rank - 1] = lastCrd[at];
      collect(coordinates.data(), room[at]);
    }
  }

  const TensorType &type;
  FibreWriter *writer = nullptr;
  Workspace gathered;
  /// Without order, a writer only lends its room; the entries go to chunks.
  std::optional<FibreWriter> staging;
  std::vector<EntryChunk> chunks;
};

/// Even on one thread, small parts keep what they write in the cache.
int64_t orderedPartCount(const Context &context, const HalleyLaunch &launch) {
  constexpr double maxParts = 1 << 16;
  int64_t parts = partCount(context, launch);
  if (!launch.isParallel || !(launch.work >= 4 * entriesPerPart))
    return parts;
  auto small = int64_t(std::min(launch.work / entriesPerPart, maxParts));
  return std::max(parts, std::min(small, launch.extent));
}

TensorRef assembleOrdered(Context &context, const Assembly &assembly) {
  int64_t parts = orderedPartCount(context, assembly.launch);
  PerThread assemblers(context, parts,
                       [&] { return Assembler(context, assembly); });
  auto produce = [&](int64_t part, int thread, FibreWriter &writer) {
    assemblers[thread].runOrdered(part, parts, writer);
  };
  const Blueprint &blueprint = assembly.blueprint;
  return buildFromFibres(
      context, blueprint,
      joinFibres(context, blueprint.type, parts, 0, produce));
}

TensorRef assembleUnordered(Context &context, const Assembly &assembly) {
  int64_t parts = partCount(context, assembly.launch);
  PerThread assemblers(context, parts,
                       [&] { return Assembler(context, assembly); });
  std::vector<std::vector<EntryChunk>> collected(parts);
  context.forEachPart(parts, [&](int64_t part, int thread) {
    collected[part] = assemblers[thread].runUnordered(part, parts);
  });
  std::vector<EntryChunk> chunks = std::move(collected.front());
  for (int64_t part = 1; part < parts; ++part)
    std::ranges::move(collected[part], std::back_inserter(chunks));
  return buildFromEntries(context, assembly.blueprint, std::move(chunks),
                          assembly.fold);
}

} // namespace

HalleyTensor *halley_assemble(HalleyContext *opaque, HalleySite site,
                              const HalleyLaunch *launch, HalleyType code,
                              const int64_t *sizes, HalleySlot fill,
                              int64_t isOrdered, int64_t fold,
                              HalleyTensor *pattern, int64_t sharedLevels) {
  Context &context = Context::enter(opaque, site);
  TensorType type = TensorType::decode(code);
  // A kernel stores coordinates as indices, so it must not run if they don't
  // fit.
  for (int dimension = 0; dimension < type.rank; ++dimension)
    checkIndexWidth(type, sizes[dimension], "a size");
  Assembly assembly{*launch,
                    {type, sizes, fill, static_cast<Tensor *>(pattern),
                     static_cast<int>(sharedLevels)},
                    static_cast<Fold>(fold)};
  return context.adopt(isOrdered ? assembleOrdered(context, assembly)
                                 : assembleUnordered(context, assembly));
}

void halley_reserve(HalleyPart *part, int64_t count) {
  Assembler::of(part).reserve(count);
}

void halley_close_fibre(HalleyPart *part, const int64_t *prefix,
                        int64_t count) {
  Assembler::of(part).closeFibre(prefix, count);
}

void halley_workspace_add(HalleyPart *part, int64_t coordinate,
                          HalleySlot value) {
  Assembler::of(part).add(coordinate, value);
}

void halley_workspace_drain(HalleyPart *part, const int64_t *prefix) {
  Assembler::of(part).drain(prefix);
}

void halley_collect(HalleyPart *part, const int64_t *coordinates,
                    HalleySlot value) {
  Assembler::of(part).collect(coordinates, value);
}
