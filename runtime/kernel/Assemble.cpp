// Runs kernels whose result's pattern is known only once they have run.
#include "runtime/kernel/Assembler.h"

using namespace halley::runtime;

namespace {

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
  PerThread assemblers(context, parts, [&](int thread) {
    return Assembler(context, context.workspaces[thread], assembly);
  });
  auto produce = [&](int64_t part, int thread, FibreWriter &writer) {
    assemblers[thread].writeTo(writer);
    assemblers[thread].run(part, parts);
  };
  const Blueprint &blueprint = assembly.blueprint;
  return buildFromFibres(
      context, blueprint,
      joinFibres(context, blueprint.type, parts, 0, produce));
}

TensorRef assembleUnordered(Context &context, const Assembly &assembly) {
  int64_t parts = partCount(context, assembly.launch);
  PerThread assemblers(context, parts, [&](int thread) {
    return Assembler(context, context.workspaces[thread], assembly);
  });
  std::vector<std::vector<EntryChunk>> collected(parts);
  context.forEachPart(parts, [&](int64_t part, int thread) {
    collected[part] = assemblers[thread].runUnordered(part, parts);
  });
  std::vector<EntryChunk> chunks = std::move(collected.front());
  for (int64_t part = 1; part < parts; ++part)
    std::ranges::move(collected[part], std::back_inserter(chunks));
  int64_t count = 0;
  for (const EntryChunk &chunk : chunks)
    count += chunk.count;
  if (Assembler &callers = assemblers[0]; callers.shouldJoin(count))
    return buildFromFibres(context, assembly.blueprint, callers.join(chunks));
  return buildFromEntries(context, assembly.blueprint, std::move(chunks),
                          assembly.fold);
}

} // namespace

HalleyTensor *halley_assemble(HalleyContext *opaque, HalleySite site,
                              const HalleyLaunch *launch, HalleyType code,
                              const int64_t *sizes, const HalleySlot *fill,
                              int64_t isOrdered, int64_t fold,
                              HalleyTensor *pattern, int64_t sharedLevels,
                              int64_t largest) {
  Context &context = Context::enter(opaque, site);
  TensorType type = TensorType::decode(code);
  // A kernel stores coordinates as indices, so it must not run if they don't
  // fit.
  for (int dimension = 0; dimension < type.rank; ++dimension)
    checkIndexWidth(type, sizes[dimension], "a size");
  context.workspaces.resize(context.threads);
  Assembly assembly{*launch,
                    {type, sizes, loadBits(fill, type.element.bytes),
                     static_cast<Tensor *>(pattern),
                     static_cast<int>(sharedLevels)},
                    static_cast<Fold>(fold),
                    largest};
  return context.adopt(isOrdered ? assembleOrdered(context, assembly)
                                 : assembleUnordered(context, assembly));
}

HalleyTensor *halley_defer(HalleyContext *opaque, HalleySite site,
                           const HalleyLaunch *launch, HalleyType type,
                           const int64_t *sizes, const HalleySlot *fill,
                           int64_t fold) {
  Tensor &standIn = Tensor::of(halley_empty(opaque, site, type, sizes));
  standIn.recipe = std::make_unique<Recipe>(
      *launch, loadBits(fill, standIn.type.element.bytes),
      static_cast<Fold>(fold));
  return &standIn;
}

void halley_reserve(HalleyPart *part, int64_t count) {
  Assembler::of(part).reserve(count);
}

void halley_close_fibre(HalleyPart *part, const int64_t *prefix,
                        int64_t count) {
  Assembler::of(part).closeFibre(prefix, count);
}

void halley_workspace_add(HalleyPart *part, int64_t coordinate,
                          const HalleySlot *value) {
  Assembler::of(part).add(coordinate, value);
}

void halley_workspace_drain(HalleyPart *part, const int64_t *prefix) {
  Assembler::of(part).drain(prefix);
}

void halley_collect(HalleyPart *part, const int64_t *coordinates,
                    const HalleySlot *value) {
  Assembler::of(part).collect(coordinates, value);
}
