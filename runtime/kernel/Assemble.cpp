// Runs kernels whose result's pattern is known only once they have run.
#include "runtime/kernel/Assembler.h"
#include "runtime/kernel/Refill.h"
#include "runtime/memory/Pool.h"
#include "runtime/reuse/Alike.h"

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
  std::vector<EntryChunk> chunks = concatenate(std::move(collected));
  int64_t count = 0;
  for (const EntryChunk &chunk : chunks)
    count += chunk.count;
  if (Assembler &callers = assemblers[0]; callers.shouldJoin(count))
    return buildFromFibres(context, assembly.blueprint, callers.join(chunks));
  return buildFromEntries(context, assembly.blueprint, std::move(chunks),
                          assembly.fold);
}

std::span<const Tensor *const> listAt(HalleyTensor *const *first) {
  std::size_t count = 0;
  while (first && first[count])
    ++count;
  return {reinterpret_cast<const Tensor *const *>(first), count};
}

/// Whether the operands turn out to have one pattern.
bool needsNoMerge(Context &context, const Blueprint &blueprint,
                  const HalleyReuse &facts) {
  auto operands = listAt(facts.patterns);
  return facts.isEntrywise && operands[0]->values.length <= INT32_MAX / 2 &&
         isLaidOutLike(blueprint.type, blueprint.sizes, *operands[0]) &&
         std::ranges::all_of(operands.subspan(1), [&](const Tensor *other) {
           return haveSamePattern(context, *operands[0], *other);
         });
}

TensorRef combineEntrywise(Context &context, const Assembly &assembly,
                           const HalleyReuse &facts) {
  const Blueprint &blueprint = assembly.blueprint;
  context.note("its operands turned out to have the same entries, so they were "
               "not merged");
  TensorRef result = Tensor::make(blueprint.type, blueprint.sizes);
  takePattern(context, *result, Tensor::of(*facts.patterns));
  replayEntrywise(context, assembly, facts.columns, *result);
  return result;
}

TensorRef assemble(Context &context, const Assembly &assembly, bool isOrdered,
                   const HalleyReuse *facts) {
  if (facts && needsNoMerge(context, assembly.blueprint, *facts))
    return combineEntrywise(context, assembly, *facts);
  TensorRef result = isOrdered ? assembleOrdered(context, assembly)
                               : assembleUnordered(context, assembly);
  if (facts)
    shareIfAlike(context, *result, listAt(facts->patterns));
  return result;
}

/// Empty if nothing is to be remembered.
std::optional<Reuse> reuseOf(Context &context, const Assembly &assembly,
                             const HalleyReuse *facts) {
  if (!facts || !facts->repeats || !context.reuses())
    return std::nullopt;
  Reuse reuse(context, reinterpret_cast<const void *>(assembly.launch.kernel),
              assembly.blueprint.type, assembly.blueprint.sizes);
  for (const Tensor *tensor : listAt(facts->patterns))
    reuse.dependOnPattern(*tensor);
  for (const Tensor *tensor : listAt(facts->values))
    reuse.dependOnValues(*tensor);
  for (HalleySlot number : std::span(facts->numbers, facts->numberCount))
    reuse.dependOn(number);
  return reuse;
}

TensorRef assembleOrRefill(Context &context, const Assembly &assembly,
                           bool isOrdered, const HalleyReuse *facts) {
  auto make = [&] { return assemble(context, assembly, isOrdered, facts); };
  std::optional<Reuse> reuse = reuseOf(context, assembly, facts);
  if (!reuse)
    return make();
  auto record = [&](const Tensor &result) {
    constexpr int64_t writesPerEntry = 4, recordingBytes = 64;
    if (facts->columns == 0)
      return Tape();
    if (needsNoMerge(context, assembly.blueprint, *facts))
      return Tape{result.entryCount()};
    return recordTape(context, assembly, *facts, result,
                      std::min(writesPerEntry * (result.entryCount() +
                                                 reuse->operandEntries()),
                               context.pool().cacheBudget() / recordingBytes));
  };
  auto refill = [&](Tensor &result, const Tape &tape) {
    if (tape.rows)
      replayTape(context, assembly, facts->columns, tape, result);
    else if (tape.writes)
      replayEntrywise(context, assembly, facts->columns, result);
    else
      return facts->refill == Refill::Workspace &&
             refillByWorkspace(context, assembly, result);
    return true;
  };
  return reuse->result({make, record, refill});
}

} // namespace

HalleyTensor *halley_assemble(HalleyContext *opaque, HalleySite site,
                              const HalleyLaunch *launch, HalleyType code,
                              const int64_t *sizes, const HalleySlot *fill,
                              int64_t isOrdered, int64_t fold,
                              HalleyTensor *pattern, int64_t sharedLevels,
                              int64_t largest, const HalleyReuse *facts) {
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
  return context.adopt(assembleOrRefill(context, assembly, isOrdered, facts));
}

HalleyTensor *halley_defer(HalleyContext *opaque, HalleySite site,
                           const HalleyLaunch *launch, HalleyType type,
                           const int64_t *sizes, const HalleySlot *fill,
                           int64_t fold, const HalleyReuse *facts) {
  Context &context = Context::enter(opaque, site);
  Assembly assembly{*launch, {TensorType::decode(type), sizes}};
  Recipe recipe{*launch, loadBits(fill, assembly.blueprint.type.element.bytes),
                static_cast<Fold>(fold)};
  if (std::optional<Reuse> reuse = reuseOf(context, assembly, facts);
      reuse && reuse->provedSmall(recipe.tally))
    return halley_assemble(opaque, site, launch, type, sizes, fill,
                           /*isOrdered=*/1, fold, nullptr, 0, INT64_MAX, facts);
  Tensor &standIn = Tensor::of(halley_empty(opaque, site, type, sizes));
  standIn.recipe = std::make_unique<Recipe>(std::move(recipe));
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
