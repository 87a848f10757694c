// Entries in storage order, not yet in any format. A fibre is a run of entries
// that have the same prefix: the coordinates of all levels but the last.
#pragma once

#include "runtime/context/Context.h"

namespace halley::runtime {

/// No fibre is empty. Neighbours may have the same prefix.
struct Fibres {
  /// For each fibre, `rank` int64_t: its prefix, and where its entries end.
  Buffer table;
  int64_t fibreCount = 0;
  /// For each entry, its last coordinate (an index) and its value.
  Buffer crd, values;
  int64_t entryCount = 0;
};

/// Where one part writes its fibres. If no part ever reserves room, only the
/// table is made: the entries are somewhere else already.
class FibreWriter {
public:
  FibreWriter(Context &context, const TensorType &type);

  /// Makes room for `count` + 1 entries, of which few need be kept.
  void reserve(int64_t count) {
    if (count >= entryCapacity - fibres.entryCount)
      growEntries(count);
    fibres.crd.fenceAt((fibres.entryCount + count + 1) * crd.bytes);
    fibres.values.fenceAt((fibres.entryCount + count + 1) * values.bytes);
  }
  Indices crdRoom() const { return crd.from(fibres.entryCount); }
  Words valueRoom() const { return values.from(fibres.entryCount); }

  /// Fills the room with a fibre of `source`, as forEachFibre gives it.
  void copy(const Tensor &source, int64_t parent, Range fibre);

  /// Keeps the first `count` entries of the room, if any, beneath `prefix`.
  void close(const int64_t *prefix, int64_t count) {
    if (count == 0)
      return;
    if (fibres.fibreCount == fibreCapacity)
      growTable();
    int64_t *row = table + fibres.fibreCount++ * rank;
#pragma clang loop vectorize(disable) unroll(disable)
    for (int level = 0; level < rank - 1; ++level)
      row[level] = prefix[level];
    row[rank - 1] = fibres.entryCount += count;
  }

  const Fibres &written() const { return fibres; }
  /// The same, in buffers of its own that have no room to spare.
  Fibres copyOfWritten() const;
  void clear() { fibres.fibreCount = fibres.entryCount = 0; }
  /// What was written, in buffers that are not much too large for it.
  Fibres finish() &&;

private:
  void growEntries(int64_t count);
  void growTable();

  Context &context;
  int rank;
  Fibres fibres;
  int64_t *table = nullptr;
  Indices crd;
  Words values;
  int64_t fibreCapacity = 0, entryCapacity = 0;
};

/// About how many entries a part should write, to stay in its core's cache.
inline constexpr int64_t entriesPerPart = 1 << 14;

using FibreProducer =
    FunctionRef<void(int64_t part, int thread, FibreWriter &)>;

/// Runs the parts on all threads and joins what they write, in order.
/// `entryBound` is the most entries there can be, or 0 if that is not known.
Fibres joinFibres(Context &context, const TensorType &type, int64_t parts,
                  int64_t entryBound, FibreProducer produce);

} // namespace halley::runtime
