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
                               HalleySlot identity)
    : size(size), identity(identity),
      buffer(context.allocate(size, valueBytes)),
      values{buffer.data(), valueBytes}, marks(context, size) {
  fillWords(values, size, identity);
}

Workspace::Workspace(Context &context, int thread, Element element, Fold fold,
                     int64_t size)
    : context(context), fold(totalElementOf(element, fold), fold), size(size),
      valueBytes(elementBytes(totalElementOf(element, fold))),
      isWidened(valueBytes != elementBytes(element)),
      kept(context.workspaces[thread]),
      addsUntilDense(mayReuse()             ? 0
                     : size <= maxDenseSize ? size / coordinatesPerAdd
                                            : tooMany) {}

/// A fault may leave entries in the dense form, but it also ends the run.
Workspace::~Workspace() {
  if (dense && size > maxKeptSize)
    kept.reset();
}

bool Workspace::mayReuse() const {
  return kept && kept->size == size && kept->values.bytes == valueBytes &&
         kept->identity == fold.identity;
}

void Workspace::add(HalleyPart &part, int64_t coordinate, HalleySlot value) {
  if (dense)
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
  dense->values.set(coordinate, fold(dense->values[coordinate], value));
  dense->marks.set(coordinate);
}

void Workspace::addAll(Words crd, Words values, int64_t count) {
  for (int64_t at = 0; at < count; ++at)
    addDense(crd[at],
             isWidened ? toSlot<double>(values.as<float>()[at]) : values[at]);
}

void Workspace::becomeDense(HalleyPart &part) {
  if (!mayReuse()) {
    kept.reset();
    kept = std::make_shared<DenseWorkspace>(context, size, valueBytes,
                                            fold.identity);
  }
  dense = kept.get();
  part.workspace = dense->values.data;
  part.touched = dense->marks.bits();
  part.marks = dense->marks.bytes();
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
  return dense ? drainDense(writer) : drainList(writer);
}

int64_t Workspace::drainList(FibreWriter &writer) {
  compactList();
  int64_t count = std::ssize(list);
  writer.reserve(count);
  Words crd = writer.crdRoom(), room = writer.valueRoom();
  for (int64_t at = 0; at < count; ++at) {
    crd.set(at, list[at].key);
    HalleySlot total = list[at].value;
    room.set(at, isWidened ? toSlot(float(fromSlot<double>(total))) : total);
  }
  list.clear();
  return count;
}

template <class Index, class Total, class Value>
static int64_t moveMarked(Marks &marks, Total *dense, Total identity,
                          Index *crd, Value *values) {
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
    if (isWidened)
      return moveMarked(dense->marks, dense->values.as<double>(), 0.0,
                        crd.as<Index>(), room.as<float>());
    return visitWord(room.bytes, [&]<class Word>() {
      return moveMarked(dense->marks, dense->values.as<Word>(),
                        Word(fold.identity), crd.as<Index>(), room.as<Word>());
    });
  });
}

} // namespace halley::runtime
