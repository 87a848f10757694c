#include "runtime/tensor/Walk.h"

#include <algorithm>

namespace halley::runtime {
namespace {

/// The path from the root to one entry, which only moves forward.
class Path {
public:
  Path(const Tensor &tensor, int64_t entry) : last(tensor.rank() - 1) {
    for (int level = last; level >= 0; --level) {
      levels[level] = tensor.level(level);
      crd[level] = levels[level].crd;
      entry = parents[level] =
          levels[level].parentOf(entry, {0, tensor.parentCount(level)});
    }
    for (lastGroup = last; isSingleton(levels[lastGroup].kind);)
      --lastGroup;
  }

  void advanceTo(int64_t entry) {
    int64_t position = entry;
    for (int at = last; at >= 0; position = parents[at--]) {
      const Level &level = levels[at];
      int64_t &parent = parents[at];
      if (isSingleton(level.kind))
        parent = position;
      else if (at > 0)
        while (level.firstChild(parent + 1) <= position)
          ++parent;
      prefix[at] = level.coordinate(parent, position);
    }
  }

  /// Where the fibre of the current entry ends, or `limit` if that is sooner.
  int64_t fibreEnd(int64_t entry, int64_t limit) const {
    limit =
        std::min(limit, levels[lastGroup].firstChild(parents[lastGroup] + 1));
    return runEnd({crd.data() + lastGroup, crd.data() + last}, {entry, limit});
  }

  int64_t parent() const { return parents[last]; }

  Coordinates prefix;

private:
  int last, lastGroup;
  std::array<Level, maxRank> levels;
  std::array<Indices, maxRank> crd;
  Coordinates parents;
};

} // namespace

int64_t runEnd(std::span<const Indices> crd, Range items) {
  if (crd.empty())
    return items.end;
  return visitIndex(crd[0].bytes, [&]<class Index>() {
    auto agrees = [&](const Indices &array, int64_t at) {
      return array.as<Index>()[at] == array.as<Index>()[items.begin];
    };
    int64_t at = items.begin + 1;
    for (; at < items.end && agrees(crd.back(), at); ++at)
      for (const Indices &outer : crd.first(crd.size() - 1))
        if (!agrees(outer, at))
          return at;
    return at;
  });
}

void forEachFibre(const Tensor &tensor, Range entries, FibreVisitor visit) {
  if (entries.empty())
    return;
  Path path(tensor, entries.begin);
  for (int64_t begin = entries.begin, end; begin < entries.end; begin = end) {
    path.advanceTo(begin);
    end = path.fibreEnd(begin, entries.end);
    visit(path.prefix.data(), path.parent(), {begin, end});
  }
}

} // namespace halley::runtime
