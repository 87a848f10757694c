#include "runtime/assembly/Fibres.h"

#include "runtime/context/Copy.h"
#include "runtime/memory/Pool.h"

#include <algorithm>
#include <deque>
#include <mutex>
#include <shared_mutex>

namespace halley::runtime {

//===-- One part ----------------------------------------------------------===//

FibreWriter::FibreWriter(Context &context, const TensorType &type)
    : context(context), rank(type.rank),
      crd{nullptr, indexBytes(type.wideIndices)},
      values{nullptr, type.element.bytes} {}

/// The room asked for may be far more than is ever touched, so only what has
/// been kept, and a like amount to come, counts as memory in use.
void FibreWriter::growEntries(int64_t count) {
  int64_t used = fibres.entryCount;
  entryCapacity = std::max(
      {used + std::min(count, tooMany) + 1, 2 * entryCapacity, int64_t(16)});
  int64_t likely = std::min(entryCapacity, 2 * used + 4 * entriesPerPart);
  auto grow = [&](Buffer &buffer, Words &words) {
    Buffer larger = context.pool().reserve(entryCapacity, words.bytes);
    larger.charge(likely * words.bytes);
    copyWords({larger.data(), words.bytes}, words, used);
    buffer = std::move(larger);
    words.data = buffer.data();
  };
  grow(fibres.crd, crd);
  grow(fibres.values, values);
}

void FibreWriter::copy(const Tensor &source, int64_t parent, Range fibre) {
  reserve(fibre.size());
  Level leaves = source.level(rank - 1);
  Indices room = crdRoom();
  for (int64_t at = fibre.begin; at < fibre.end; ++at)
    room.set(at - fibre.begin, leaves.coordinate(parent, at));
  copyWords(valueRoom(), source.valueWords().from(fibre.begin), fibre.size());
}

void FibreWriter::growTable() {
  fibreCapacity = std::max<int64_t>(16, 2 * fibreCapacity);
  Buffer larger = context.allocate(fibreCapacity * rank, sizeof(int64_t));
  std::copy_n(table, fibres.fibreCount * rank, larger.as<int64_t>());
  fibres.table = std::move(larger);
  table = fibres.table.as<int64_t>();
}

Fibres FibreWriter::copyOfWritten() const {
  auto copy = [&](Words from, int64_t count) {
    Buffer buffer;
    if (from.data) {
      buffer = context.allocate(count, from.bytes);
      copyWords({buffer.data(), from.bytes}, from, count);
    }
    return buffer;
  };
  return {copy({table, sizeof(int64_t)}, fibres.fibreCount * rank),
          fibres.fibreCount, copy(crd, fibres.entryCount),
          copy(values, fibres.entryCount), fibres.entryCount};
}

static Fibres fittedFibres(Context &context, Fibres fibres, int crdBytes,
                           int valueBytes) {
  if (!fibres.values)
    return fibres;
  int64_t count = fibres.entryCount;
  fibres.crd = fitted(context, std::move(fibres.crd), count, crdBytes);
  fibres.values = fitted(context, std::move(fibres.values), count, valueBytes);
  return fibres;
}

Fibres FibreWriter::finish() && {
  return fittedFibres(context, std::move(fibres), crd.bytes, values.bytes);
}

//===-- Many parts --------------------------------------------------------===//

namespace {

/// Appends what parts have written, in order, without counting first. If a part
/// finishes before an earlier one, its thread leaves the output in the writer
/// and moves on. The thread that finishes the earlier part then copies both.
class Joiner {
public:
  Joiner(Context &context, const TensorType &type, int64_t parts,
         int64_t entryBound)
      : context(context), type(type), entryBound(entryBound),
        crdBytes(indexBytes(type.wideIndices)), valueBytes(type.element.bytes),
        finished(parts) {}

  FibreWriter &takeWriter() {
    std::scoped_lock lock(turnMutex);
    if (idleWriters.empty())
      return writers.emplace_back(context, type).writer;
    FibreWriter &writer = *idleWriters.back();
    idleWriters.pop_back();
    return writer;
  }

  /// Any number of parts may be waiting for a slow one. To bound the memory,
  /// all but the first few keep an exact copy of their output, not their
  /// writer.
  void commit(int64_t part, FibreWriter &writer) {
    bool isCrowded = waitingParts++ > 2 * int64_t(context.threads);
    Piece piece = isCrowded ? Piece{writer.copyOfWritten()}
                            : Piece{writer.written(), &writer};
    if (isCrowded)
      recycle(writer);
    Range placed = place(part, std::move(piece));
    waitingParts -= placed.size();
    for (int64_t at = placed.begin; at < placed.end; ++at) {
      Piece ready = std::move(*finished[at]);
      copyOut(ready);
      if (ready.writer)
        recycle(*ready.writer);
    }
  }

  Fibres finish() && {
    return fittedFibres(context, std::move(joined), crdBytes, valueBytes);
  }

private:
  struct alignas(128) PaddedWriter {
    PaddedWriter(Context &context, const TensorType &type)
        : writer(context, type) {}
    FibreWriter writer;
  };

  struct Piece {
    Fibres fibres;
    /// Whose buffers those are, if anyone's.
    FibreWriter *writer = nullptr;
    int64_t firstFibre = 0, firstEntry = 0;
  };

  void recycle(FibreWriter &writer) {
    writer.clear();
    std::scoped_lock lock(turnMutex);
    idleWriters.push_back(&writer);
  }

  /// Returns the parts whose turn has now come.
  Range place(int64_t part, Piece piece) {
    std::scoped_lock lock(turnMutex);
    finished[part] = std::move(piece);
    int64_t first = placedParts;
    while (placedParts < std::ssize(finished) && finished[placedParts])
      makeRoom(*finished[placedParts++]);
    return {first, placedParts};
  }

  void makeRoom(Piece &piece) {
    const Fibres &written = piece.fibres;
    Range fibres{joined.fibreCount, joined.fibreCount + written.fibreCount};
    Range entries{joined.entryCount, joined.entryCount + written.entryCount};
    if (entries.empty())
      return;
    if (hasCrd(type.kinds[type.rank - 1]))
      checkIndexWidth(type, entries.end, "an entry count");
    extend(joined.table, fibres, type.rank * sizeof(int64_t));
    if (written.values) {
      extend(joined.crd, entries, crdBytes);
      extend(joined.values, entries, valueBytes);
    }
    piece.firstFibre = std::exchange(joined.fibreCount, fibres.end);
    piece.firstEntry = std::exchange(joined.entryCount, entries.end);
  }

  /// Generous, because address space that is never touched costs nothing, and
  /// falling short costs a copy.
  int64_t guessFinalLength(int64_t length) const {
    auto partsToCome = double(std::ssize(finished) - placedParts);
    auto guess =
        int64_t(double(length) * (1 + 4 * partsToCome / double(placedParts)));
    return entryBound ? std::min(guess, entryBound) : guess;
  }

  void extend(Buffer &buffer, Range items, int64_t itemBytes) {
    if (items.end * itemBytes > buffer.capacity()) {
      Pool &pool = context.pool();
      Buffer larger = pool.tryReserve(guessFinalLength(items.end), itemBytes);
      if (!larger)
        larger = pool.reserve(items.end + items.end / 4, itemBytes);
      larger.charge(items.end * itemBytes);
      std::scoped_lock lock(buffersMutex);
      std::copy_n(buffer.as<char>(), items.begin * itemBytes,
                  larger.as<char>());
      buffer = std::move(larger);
    }
    buffer.charge(items.end * itemBytes);
  }

  void copyOut(const Piece &piece) {
    const Fibres &from = piece.fibres;
    if (from.entryCount == 0)
      return;
    std::shared_lock lock(buffersMutex);
    bool isStreamed = joined.values.capacity() >= 4 * streamedBytes;
    auto copy = [&](const Buffer &to, const Buffer &source, int bytes) {
      copyWords(Words{to.data(), bytes}.from(piece.firstEntry),
                {source.data(), bytes}, from.entryCount, isStreamed);
    };
    if (from.values) {
      copy(joined.crd, from.crd, crdBytes);
      copy(joined.values, from.values, valueBytes);
    }

    int64_t rank = type.rank, length = from.fibreCount * rank;
    auto *table = from.table.as<int64_t>();
    for (int64_t end = rank - 1; end < length; end += rank)
      table[end] += piece.firstEntry;
    std::copy_n(table, length,
                joined.table.as<int64_t>() + piece.firstFibre * rank);
  }

  Context &context;
  const TensorType &type;
  const int64_t entryBound;
  const int crdBytes, valueBytes;
  std::atomic<int64_t> waitingParts = 0;

  /// Guards the lists and the counts, and is never held while copying a part.
  std::mutex turnMutex;
  std::deque<PaddedWriter> writers;
  std::vector<FibreWriter *> idleWriters;
  std::vector<std::optional<Piece>> finished;
  int64_t placedParts = 0;

  /// Shared by copiers; whoever moves a buffer has it alone.
  std::shared_mutex buffersMutex;
  Fibres joined;
};

} // namespace

Fibres joinFibres(Context &context, const TensorType &type, int64_t parts,
                  int64_t entryBound, FibreProducer produce) {
  if (parts == 1) {
    FibreWriter writer(context, type);
    produce(0, 0, writer);
    return std::move(writer).finish();
  }
  Joiner joiner(context, type, parts, entryBound);
  context.forEachPart(parts, [&](int64_t part, int thread) {
    FibreWriter &writer = joiner.takeWriter();
    produce(part, thread, writer);
    joiner.commit(part, writer);
  });
  return std::move(joiner).finish();
}

} // namespace halley::runtime
