#include "runtime/network/Join.h"

namespace halley::runtime {

/// Whether an array by their coordinates costs no more than so many entries do.
static bool fitTable(const std::vector<const Column *> &columns,
                     int64_t entries) {
  return columns.size() == 1 && columns.front()->extent.size <= 4 * entries;
}

Join::Join(Context &context, const Factor &a, const Factor &b, Set kept)
    : rowColumns(a.columnsIn(kept)),
      keyColumns(b.columnsIn(kept & ~a.sparseIndices())),
      joinColumns(b.columnsIn(a.sparseIndices())), rows(context, a, rowColumns),
      joined(context, b, joinColumns) {

  findPartners(context, a, b);
  if (!keyColumns.empty())
    numberKeys(context, b);
}

void Join::findPartners(Context &context, const Factor &a, const Factor &b) {
  std::vector<Indices> sought;
  sought.reserve(joinColumns.size());
  for (const Column *column : joinColumns)
    sought.push_back(a.columnOf(column->extent.label)->crd);
  auto compare = [&](int64_t group, int64_t entry) {
    for (std::size_t at = 0; at < sought.size(); ++at)
      if (auto order =
              joinColumns[at]->crd[joined.firstOf(group)] <=> sought[at][entry];
          order != 0)
        return order;
    return std::strong_ordering::equal;
  };
  auto search = [&](int64_t entry) {
    int64_t group = partitionPoint({0, joined.count}, [&](int64_t each) {
      return compare(each, entry) < 0;
    });
    return group < joined.count && compare(group, entry) == 0 ? joined[group]
                                                              : Range();
  };

  Buffer table;
  if (fitTable(joinColumns, a.count + b.count)) {
    table = context.allocateZeros(joinColumns[0]->extent.size, sizeof(Range));
    for (int64_t group = 0; group < joined.count; ++group)
      table.as<Range>()[joinColumns[0]->crd[joined.firstOf(group)]] =
          joined[group];
  }
  partners = context.allocate(a.count, sizeof(Range));
  std::atomic<int64_t> pairs = 0;
  context.forEachRange(a.count, 2, [&](Range range) {
    int64_t own = 0;
    for (int64_t entry = range.begin; entry < range.end; ++entry)
      own += (partners.as<Range>()[entry] =
                  table ? table.as<Range>()[sought[0][entry]] : search(entry))
                 .size();
    pairs += own;
  });
  pairCount = double(pairs);
}

void Join::numberKeys(Context &context, const Factor &b) {
  if (fitTable(keyColumns, b.count)) {
    keys = keyColumns[0]->crd;
    keyCount = keyColumns[0]->extent.size;
    return;
  }
  const Groups &groups = numbered.emplace(context, b, keyColumns);
  keyCount = groups.count;
  keyBuffer = context.allocate(b.count, sizeof(int64_t));
  keys = {{keyBuffer.data(), sizeof(int64_t)}};
  for (int64_t key = 0; key < keyCount; ++key)
    for (Range rest = groups[key]; !rest.empty(); ++rest.begin)
      keys.set(groups.entryAt(rest.begin), key);
}

} // namespace halley::runtime
