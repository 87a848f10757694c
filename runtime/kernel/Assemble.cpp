// Runs kernels whose result's pattern is known only once they have run.
#include "runtime/assembly/Sort.h"
#include "runtime/context/Copy.h"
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
  Assembler(Context &context, int thread, const Assembly &assembly)
      : Runner(context, assembly.launch), type(assembly.blueprint.type),
        gathered(context, thread, type.element, assembly.fold,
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

  void add(int64_t coordinate, const HalleySlot *value) {
    gathered.add(*this, coordinate, value);
  }

  void drain(const int64_t *prefix) {
    closeFibre(prefix, gathered.drain(*writer));
  }

  void collect(const int64_t *coordinates, const HalleySlot *value) {
    chunkWithRoom(1).append(coordinates, loadBits(value, type.element.bytes));
  }

  /// Whether to merge a vector's collected entries in the dense workspace. If
  /// one exists already, that beats sorting them on a few threads.
  bool shouldJoin(int64_t count) const {
    constexpr int maxIdleThreads = 4;
    return type.rank == 1 && gathered.isDense() &&
           context.threadsFor(double(count)) <= maxIdleThreads;
  }

  Fibres join(std::span<const EntryChunk> pieces) {
    for (const EntryChunk &piece : pieces)
      gathered.addAll(piece.crd[0], piece.values, piece.count);
    FibreWriter output(context, type);
    output.close(nullptr, gathered.drain(output));
    return std::move(output).finish();
  }

private:
  /// Chunks grow geometrically, and a full one is never copied.
  EntryChunk &chunkWithRoom(int64_t count) {
    constexpr int64_t firstChunk = 32, largestChunk = 1 << 20;
    if (!chunks.empty() &&
        chunks.back().count + count <= chunks.back().capacity)
      return chunks.back();
    int64_t usual = chunks.empty()
                        ? firstChunk
                        : std::min(2 * chunks.back().capacity, largestChunk);
    return chunks.emplace_back(context, type, std::max(usual, count));
  }

  [[gnu::noinline]] void collectFibre(const int64_t *prefix, int64_t count) {
    if (count == 0)
      return;
    EntryChunk &chunk = chunkWithRoom(count);
    int last = type.rank - 1;
    for (int level = 0; level < last; ++level)
      fillWords(chunk.crd[level].from(chunk.count), count, prefix[level]);
    copyWords(chunk.crd[last].from(chunk.count), writer->crdRoom(), count);
    copyWords(chunk.values.from(chunk.count), writer->valueRoom(), count);
    chunk.count += count;
  }

  const TensorType &type;
  FibreWriter *writer = nullptr;
  Workspace gathered;
  /// For unordered entries: the kernel writes each fibre here, and it is then
  /// copied to `chunks`.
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
  PerThread assemblers(context, parts, [&](int thread) {
    return Assembler(context, thread, assembly);
  });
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
  PerThread assemblers(context, parts, [&](int thread) {
    return Assembler(context, thread, assembly);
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
                              HalleyTensor *pattern, int64_t sharedLevels) {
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
