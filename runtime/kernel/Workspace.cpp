#include "runtime/kernel/Workspace.h"

#include "runtime/context/Copy.h"

namespace halley::runtime {

/// Listing and sorting one add costs about as much as setting up this many
/// coordinates of the dense form.
static constexpr int64_t coordinatesPerAdd = 128;
static constexpr int64_t maxDenseSize = 1 << 26;
/// A larger dense form is not worth the memory between launches.
static constexpr int64_t maxKeptSize = 1 << 23;

DenseWorkspace::DenseWorkspace(Context &context, int64_t size, int valueBytes,
                               Bits identity)
    : size(size), identity(identity),
      buffer(context.allocate(size, valueBytes)),
      values{buffer.data(), valueBytes}, marks(context, size),
      allBytes(context.workspaceBytes) {
  allBytes += size * valueBytes;
  fillWords(values, size, identity);
}

DenseWorkspace::~DenseWorkspace() { allBytes -= size * values.bytes; }

Workspace::Workspace(Context &context, std::shared_ptr<DenseWorkspace> &kept,
                     const Assembly &assembly)
    : context(context), element(assembly.blueprint.type.element),
      total(totalElementOf(element, assembly.fold)),
      fold(Folder::of(total, assembly.fold)),
      size(assembly.blueprint.lastSize()),
      operandBytes(assembly.launch.weights
                       ? 2 * assembly.launch.weights->values.length *
                             element.bytes
                       : 0),
      kept(kept),
      addsUntilDense(mayReuse()             ? 0
                     : size <= maxDenseSize ? size / coordinatesPerAdd
                                            : tooMany) {}

/// A fault may leave entries in the dense form, but it also ends the run.
Workspace::~Workspace() {
  if (dense && size > maxKeptSize)
    kept.reset();
}

auto Workspace::visitList(auto visitor) {
  return slotCount(total.bytes) == 1 ? visitor(narrowList) : visitor(wideList);
}

auto Workspace::visitTypes(auto visitor) const {
  if (total == element)
    return visitWord(total.bytes, [&]<class Word>() {
      return visitor.template operator()<Word, Word>();
    });
  return visitElement(element, [&]<class T>() {
    return visitor.template operator()<SumOf<T>, T>();
  });
}

bool Workspace::mayReuse() const {
  return kept && kept->size == size &&
         std::cmp_equal(kept->values.bytes, total.bytes) &&
         kept->identity == fold.identity;
}

/// On many threads, the dense forms together may take only about as much as an
/// operand does. The other threads keep their lists.
int64_t Workspace::denseBudget() const {
  constexpr int64_t freeBytes = 32 << 20, freeThreads = 2;
  return std::max({freeBytes, freeThreads * size * total.bytes, operandBytes});
}

bool Workspace::suitsDense(int64_t adds, int threads) const {
  return size <= maxDenseSize && threads * size <= coordinatesPerAdd * adds &&
         threads * size * total.bytes <= denseBudget();
}

bool Workspace::mayBecomeDense() {
  if (mayReuse() ||
      context.workspaceBytes + size * total.bytes <= denseBudget())
    return true;
  addsUntilDense = tooMany;
  return false;
}

void Workspace::add(HalleyPart &part, int64_t coordinate,
                    const HalleySlot *value) {
  if (dense)
    return addDense(coordinate, loadBits(value, total.bytes));
  visitList([&]<class Value>(List<Value> &list) {
    list.records.push_back(
        {std::uint64_t(coordinate), Value(loadBits(value, total.bytes))});
    if (--addsUntilDense < 0 && mayBecomeDense())
      return becomeDense(part);
    // Memory then follows the entries, however many adds each one gets.
    if (list.records.size() == compactionLength) {
      compact(list);
      compactionLength = std::max(minCompactionLength, 4 * list.records.size());
    }
  });
}

void Workspace::addDense(int64_t coordinate, Bits value) {
  dense->values.store(coordinate,
                      fold.combine(dense->values.load(coordinate), value));
  dense->marks.set(coordinate);
}

void Workspace::addAll(Indices crd, Words values, int64_t count) {
  visitTypes([&]<class Total, class Value>() {
    for (int64_t at = 0; at < count; ++at)
      addDense(crd[at], toBits<Total>(values.as<Value>()[at]));
  });
}

void Workspace::becomeDense(HalleyPart &part) {
  if (!mayReuse()) {
    kept.reset();
    kept = std::make_shared<DenseWorkspace>(context, size, total.bytes,
                                            fold.identity);
  }
  dense = kept.get();
  part.workspace = dense->values.data;
  part.touched = dense->marks.bits();
  part.marks = dense->marks.bytes();
  visitList([&](auto &list) {
    for (auto [coordinate, value] : std::exchange(list.records, {}))
      addDense(coordinate, value);
  });
}

void Workspace::refill(const Tensor &result, Range fibre) {
  visitIndex(indexBytes(result.type.wideIndices), [&]<class Index>() {
    visitTypes([&]<class Total, class Value>() {
      auto *totals = dense->values.as<Total>();
      auto identity = fromBits<Total>(fold.identity);
      auto *crd =
          static_cast<const Index *>(result.crd[result.rank() - 1].data);
      auto *values = static_cast<Value *>(result.values.data);
      for (int64_t at = fibre.begin; at < fibre.end; ++at)
        values[at] = std::exchange(totals[crd[at]], identity);
    });
  });
}

void Workspace::compact(auto &list) {
  std::span records(list.records);
  if (records.size() > std::max(fewRecords, list.scratch.size()))
    list.scratch.resize(records.size());
  sortRecords(records, list.scratch.data());
  auto start = [&](Bits value) { return fold.combine(fold.identity, value); };
  list.records.resize(foldRecords(records, fold, start).size());
}

int64_t Workspace::drain(FibreWriter &writer, Closer close) {
  if (dense)
    return drainDense(writer, close);
  return visitList([&](auto &list) { return drainList(list, writer); });
}

int64_t Workspace::drainList(auto &list, FibreWriter &writer) {
  compact(list);
  int64_t count = std::ssize(list.records);
  writer.reserve(count);
  visitTypes([&]<class Total, class Value>() {
    Indices crd = writer.crdRoom();
    auto *values = writer.valueRoom().as<Value>();
    for (int64_t at = 0; at < count; ++at) {
      crd.set(at, list.records[at].key);
      values[at] = fromBits<Total>(list.records[at].value);
    }
  });
  list.records.clear();
  return count;
}

/// Room for a whole range would cost each writer huge pages that it hardly
/// uses.
int64_t Workspace::drainDense(FibreWriter &writer, Closer close) {
  int64_t room = std::min(size, 2 * entriesPerPart);
  writer.reserve(room);
  return visitIndex(writer.crdRoom().bytes, [&]<class Index>() {
    return visitTypes([&]<class Total, class Value>() {
      auto *totals = dense->values.as<Total>();
      auto identity = fromBits<Total>(fold.identity);
      auto *crd = writer.crdRoom().as<Index>();
      auto *values = writer.valueRoom().as<Value>();
      int64_t count = 0;
      dense->marks.drain(
          [&](int64_t coordinate) __attribute__((always_inline)) {
            if (count == room) [[unlikely]] {
              close(std::exchange(count, 0));
              writer.reserve(room);
              crd = writer.crdRoom().as<Index>();
              values = writer.valueRoom().as<Value>();
            }
            crd[count] = coordinate;
            values[count++] = std::exchange(totals[coordinate], identity);
          });
      return count;
    });
  });
}

} // namespace halley::runtime
