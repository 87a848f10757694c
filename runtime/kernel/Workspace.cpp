#include "runtime/kernel/Workspace.h"

#include "runtime/memory/Copy.h"

namespace halley::runtime {

/// Listing and sorting one add costs about as much as setting up this many
/// coordinates of the dense form.
static constexpr int64_t coordinatesPerAdd = 128;
static constexpr int64_t maxDenseSize = 1 << 26;

Workspace::Workspace(Context &context, Element element, Fold fold, int64_t size)
    : context(context), fold(element, fold), size(size),
      addsUntilDense(size <= maxDenseSize ? size / coordinatesPerAdd : tooMany),

      values{nullptr, elementBytes(element)} {}

void Workspace::add(HalleyPart &part, int64_t coordinate, HalleySlot value) {
  if (marks)
    return addDense(coordinate, value);
  list.push_back({std::uint64_t(coordinate), value});
  if (--addsUntilDense < 0)
    return becomeDense(part);
  // Memory then follows the entries, however many adds each one gets.
  if (list.size() == compactionLength) {
    compactList();
    compactionLength = std::max(minCompactionLength, 4 * list.size());
  }
}

void Workspace::addDense(int64_t coordinate, HalleySlot value) {
  values.set(coordinate, fold(values[coordinate], value));
  marks->set(coordinate);
}

void Workspace::becomeDense(HalleyPart &part) {
  valueBuffer = context.allocate(size, values.bytes);
  part.workspace = values.data = valueBuffer.data();
  fillWords(values, size, fold.identity);
  marks.emplace(context, size);
  part.touched = marks->bits();
  part.marks = marks->bytes();
  for (auto [coordinate, value] : std::exchange(list, {}))
    addDense(coordinate, value);
}

void Workspace::compactList() {
  if (list.size() > std::max(fewRecords, scratch.size()))
    scratch.resize(list.size());
  std::span records(list);
  sortRecords(records, scratch.data());
  auto start = [&](HalleySlot value) { return fold(fold.identity, value); };
  list.resize(foldRecords(records, fold, start).size());
}

int64_t Workspace::drain(FibreWriter &writer) {
  return marks ? drainDense(writer) : drainList(writer);
}

int64_t Workspace::drainList(FibreWriter &writer) {
  compactList();
  int64_t count = std::ssize(list);
  writer.reserve(count);
  Words crd = writer.crdRoom(), room = writer.valueRoom();
  for (int64_t at = 0; at < count; ++at) {
    crd.set(at, list[at].key);
    room.set(at, list[at].value);
  }
  list.clear();
  return count;
}

template <class Index, class Word>
static int64_t moveMarked(Marks &marks, Word *dense, Word identity, Index *crd,
                          Word *values) {
  int64_t count = 0;
  marks.drain([&](int64_t coordinate) {
    crd[count] = coordinate;
    values[count++] = std::exchange(dense[coordinate], identity);
  });
  return count;
}

int64_t Workspace::drainDense(FibreWriter &writer) {
  writer.reserve(size);
  Words crd = writer.crdRoom(), room = writer.valueRoom();
  return visitWord(crd.bytes, [&]<class Index>() {
    return visitWord(room.bytes, [&]<class Word>() {
      return moveMarked(*marks, values.as<Word>(), Word(fold.identity),
                        crd.as<Index>(), room.as<Word>());
    });
  });
}

} // namespace halley::runtime
