// One thread's share of a kernel that assembles its result.
#pragma once

#include "runtime/assembly/Largest.h"
#include "runtime/assembly/Sort.h"
#include "runtime/context/Copy.h"
#include "runtime/kernel/Runner.h"
#include "runtime/kernel/Workspace.h"

namespace halley::runtime {

class Assembler : public Runner {
public:
  /// `kept` holds the dense workspace between launches.
  Assembler(Context &context, std::shared_ptr<DenseWorkspace> &kept,
            const Assembly &assembly)
      : Runner(context, assembly.launch), type(assembly.blueprint.type),
        largest(type.element, assembly.largest),
        gathered(context, kept, assembly) {}

  static Assembler &of(HalleyPart *part) {
    return *static_cast<Assembler *>(part);
  }

  void writeTo(FibreWriter &output) { writer = &output; }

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
      writer->close(prefix, largest.keep(*writer, count));
  }

  void add(int64_t coordinate, const HalleySlot *value) {
    gathered.add(*this, coordinate, value);
  }

  void drain(const int64_t *prefix) {
    auto close = [&](int64_t count) { closeFibre(prefix, count); };
    close(gathered.drain(*writer, close));
  }

  void collect(const int64_t *coordinates, const HalleySlot *value) {
    chunkWithRoom(context, type, chunks, 1)
        .append(coordinates, loadBits(value, type.element.bytes));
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
    auto close = [&](int64_t count) { output.close(nullptr, count); };
    close(gathered.drain(output, close));
    return std::move(output).finish();
  }

private:
  [[gnu::noinline]] void collectFibre(const int64_t *prefix, int64_t count) {
    if (count == 0)
      return;
    EntryChunk &chunk = chunkWithRoom(context, type, chunks, count);
    int last = type.rank - 1;
    for (int level = 0; level < last; ++level)
      fillWords(chunk.crd[level].from(chunk.count), count, prefix[level]);
    copyWords(chunk.crd[last].from(chunk.count), writer->crdRoom(), count);
    copyWords(chunk.values.from(chunk.count), writer->valueRoom(), count);
    chunk.count += count;
  }

  const TensorType &type;
  FibreWriter *writer = nullptr;
  Largest largest;
  Workspace gathered;
  /// For unordered entries: the kernel writes each fibre here, and it is then
  /// copied to `chunks`.
  std::optional<FibreWriter> staging;
  std::vector<EntryChunk> chunks;
};

} // namespace halley::runtime
