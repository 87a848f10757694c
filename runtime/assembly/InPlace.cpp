#include "runtime/assembly/InPlace.h"

#include "runtime/assembly/Slabs.h"

#include <algorithm>
#include <numeric>

namespace halley::runtime {
namespace {

/// Finds the fibres of entries that ascend, in two sweeps: count, then list.
template <class Index> class FibreLister {
public:
  FibreLister(Context &context, const EntryChunk &entries)
      : context(context), entries(entries), last(entries.rank - 1),
        parts(context.partsFor(double(entries.count) * entries.rank,
                               entries.count)),
        fibresBefore(parts + 1) {}

  /// Returns false unless each entry comes after the one before it.
  bool count() {
    std::atomic<bool> isAscending = true;
    context.forEachPart(parts, [&](int64_t part, int) {
      int64_t fibres = 0;
      if (!forEachFibreEnd(part, [&](int64_t) { ++fibres; }))
        isAscending = false;
      fibresBefore[part + 1] = fibres;
    });
    std::partial_sum(fibresBefore.begin(), fibresBefore.end(),
                     fibresBefore.begin());
    return isAscending;
  }

  int64_t getCount() const { return fibresBefore.back(); }

  Buffer makeTable() const {
    Buffer table = context.allocate(getCount() * entries.rank, sizeof(int64_t));
    context.forEachPart(parts, [&](int64_t part, int) {
      int64_t *next = table.as<int64_t>() + fibresBefore[part] * entries.rank;
      forEachFibreEnd(part, [&](int64_t position) {
        for (int level = 0; level < last; ++level)
          *next++ = crd(level)[position];
        *next++ = position + 1;
      });
    });
    return table;
  }

private:
  const Index *crd(int level) const {
    return entries.crd[level].template as<Index>();
  }

  /// Visits the last entry of each fibre, up to the first that is out of order.
  bool forEachFibreEnd(int64_t part, auto visit) const {
    auto [begin, end] = evenShare(entries.count, part, parts);
    for (int64_t at = begin, final = entries.count - 1; at < end; ++at) {
      if (at == final) {
        visit(at);
        break;
      }
      int level = 0;
      while (level < last && crd(level)[at] == crd(level)[at + 1])
        ++level;
      if (crd(level)[at] >= crd(level)[at + 1])
        return false;
      if (level < last)
        visit(at);
    }
    return true;
  }

  Context &context;
  const EntryChunk &entries;
  const int last;
  const int64_t parts;
  /// By part.
  std::vector<int64_t> fibresBefore;
};

} // namespace

/// Leaves the listing as it is if it is out of order.
static std::optional<Fibres> takeFibres(Context &context, Listing &listing) {
  return visitIndex(listing.entries.crd[0].bytes,
                    [&]<class Index>() -> std::optional<Fibres> {
                      FibreLister<Index> lister(context, listing.entries);
                      if (!lister.count())
                        return std::nullopt;
                      Buffer table = lister.makeTable();
                      Fibres fibres = std::move(listing).takeLeaves();
                      fibres.table = std::move(table);
                      fibres.fibreCount = lister.getCount();
                      return fibres;
                    });
}

TensorRef buildFromListing(Context &context, const Blueprint &blueprint,
                           Listing listing) {
  std::optional<Fibres> fibres = takeFibres(context, listing);
  if (!fibres) {
    sortInSlabs(context, blueprint, listing);
    fibres = takeFibres(context, listing);
  }
  return buildFromFibres(context, blueprint, std::move(*fibres));
}

} // namespace halley::runtime
