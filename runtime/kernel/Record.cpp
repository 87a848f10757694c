// Makes a kernel's tape, by running it with halley_record in place of its
// writes.
#include "runtime/assembly/Sort.h"
#include "runtime/kernel/Refill.h"
#include "runtime/kernel/Runner.h"
#include "runtime/support/Fold.h"

namespace halley::runtime {
namespace {

/// What the threads that record one tape share.
struct Recording {
  const Assembly &assembly;
  const Tensor &result;
  int64_t columns, mostWrites;
  /// For entries whose values are rows.
  TensorType sortedType;
  /// Null if the writes must be sorted.
  std::int32_t *rows = nullptr;
  std::atomic<int64_t> writes = 0;
  std::atomic<bool> hasFailed = false;
};

class Recorder : public Runner {
public:
  Recorder(Context &context, Recording &shared)
      : Runner(context, shared.assembly.launch), shared(shared) {
    phase = Phase::Record;
  }

  std::vector<EntryChunk> recordPart(int64_t part, int64_t parts) {
    next = nullptr;
    if (!shared.hasFailed)
      run(part, parts);
    return std::exchange(chunks, {});
  }

  void record(const int64_t *coordinates, const int64_t *row) {
    if (!shared.rows)
      return collect(coordinates, row);
    if (!next)
      next = shared.rows +
             shared.columns * FibreFinder(shared.result)
                                  .beneath(coordinates, shared.result.rank())
                                  .begin;
    narrow(row, next);
    next += shared.columns;
  }

private:
  void narrow(const int64_t *row, std::int32_t *to) {
#pragma clang loop vectorize(disable) unroll(disable)
    for (int64_t column = 0, count = shared.columns; column < count; ++column) {
      to[column] = std::int32_t(row[column]);
      if (to[column] != row[column])
        shared.hasFailed = true;
    }
  }

  void collect(const int64_t *coordinates, const int64_t *row) {
    constexpr int64_t batch = 1024;
    if (++writes % batch == 0 &&
        shared.writes.fetch_add(batch) + batch > shared.mostWrites)
      shared.hasFailed = true;
    if (shared.hasFailed)
      return;
    std::array<std::int32_t, sizeof(Bits) / sizeof(std::int32_t)> narrowed{};
    narrow(row, narrowed.data());
    chunkWithRoom(context, shared.sortedType, chunks, 1)
        .append(coordinates,
                loadBits(narrowed.data(), shared.sortedType.element.bytes));
  }

  Recording &shared;
  std::int32_t *next = nullptr;
  std::vector<EntryChunk> chunks;
  int64_t writes = 0;
};

/// The position that each sorted write goes to.
Buffer placesOf(Context &context, const Fibres &sorted,
                const TensorType &type) {
  Buffer buffer = context.allocate(sorted.entryCount, sizeof(std::int32_t));
  auto *places = buffer.as<std::int32_t>();
  Indices crd{sorted.crd.data(), indexBytes(type.wideIndices)};
  std::int32_t place = -1;
  for (int64_t fibre = 1, at = 0; fibre <= sorted.fibreCount; ++fibre) {
    places[at++] = ++place;
    for (int64_t end = sorted.table.as<int64_t>()[fibre * type.rank - 1];
         at < end; ++at)
      places[at] = place += crd[at] != crd[at - 1];
  }
  return buffer;
}

} // namespace

Tape recordTape(Context &context, const Assembly &assembly,
                const HalleyReuse &reuse, const Tensor &result,
                int64_t mostWrites) {
  Tape tape{result.entryCount()};
  if (tape.writes == 0 ||
      tape.writes > std::min<int64_t>(mostWrites, INT32_MAX))
    return {};
  int rowBytes = int(reuse.columns * sizeof(std::int32_t));
  Recording shared{assembly, result, reuse.columns, mostWrites, result.type};
  shared.sortedType.element.bytes = std::uint8_t(rowBytes);
  if (reuse.refill == Refill::Appended) {
    tape.rows = context.allocate(tape.writes, rowBytes);
    shared.rows = tape.rows.as<std::int32_t>();
  }

  int64_t parts = partCount(context, assembly.launch);
  PerThread recorders(context, parts,
                      [&](int) { return Recorder(context, shared); });
  std::vector<std::vector<EntryChunk>> collected(parts);
  context.forEachPart(parts, [&](int64_t part, int thread) {
    collected[part] = recorders[thread].recordPart(part, parts);
  });
  if (shared.hasFailed || shared.rows)
    return shared.hasFailed ? Tape() : tape;

  Fibres sorted = sortEntries(context, {shared.sortedType, result.sizes},
                              concatenate(std::move(collected)), std::nullopt);
  return {sorted.entryCount, sorted.values,
          // `and` and `or` change even a value that meets no other.
          sorted.entryCount > tape.writes ||
                  Folder::of(result.type.element, assembly.fold).isLogical
              ? placesOf(context, sorted, result.type)
              : Buffer()};
}

} // namespace halley::runtime

void halley_record(HalleyPart *part, const int64_t *coordinates,
                   const int64_t *row) {
  static_cast<halley::runtime::Recorder *>(part)->record(coordinates, row);
}
