#include "runtime/network/Groups.h"

#include "runtime/assembly/Records.h"

#include <algorithm>
#include <numeric>

namespace halley::runtime {

/// Stably, so that sorting by each column from the last sorts by all.
void Groups::sortBy(Context &context, const Column &column, int64_t entries) {
  constexpr int64_t countersPerEntry = 4;
  Buffer buffer = context.allocate(entries, sizeof(int64_t));
  auto *next = buffer.as<int64_t>();
  if (int64_t size = column.extent.size; size <= countersPerEntry * entries) {
    Buffer counters = context.allocateZeros(size + 1, sizeof(int64_t));
    auto *places = counters.as<int64_t>();
    for (int64_t entry = 0; entry < entries; ++entry)
      ++places[column.crd[entry] + 1];
    std::partial_sum(places, places + size, places);
    for (int64_t at = 0; at < entries; ++at)
      next[places[column.crd[entryAt(at)]]++] = entryAt(at);
  } else {
    using Item = Record<std::uint64_t, int64_t>;
    Buffer room = context.allocate(2 * entries, sizeof(Item));
    std::span records(room.as<Item>(), entries);
    for (int64_t at = 0; at < entries; ++at)
      records[at] = {std::uint64_t(column.crd[entryAt(at)]), entryAt(at)};
    sortRecords(records, room.as<Item>() + entries);
    std::ranges::transform(records, next, &Item::value);
  }
  sorted = std::move(buffer);
  order = next;
}

Groups::Groups(Context &context, const Factor &factor,
               std::span<const Column *const> columns) {
  // The entries are in the order of the last few columns already, if those are
  // the factor's first.
  std::size_t unsorted = 0;
  auto leads = [&](std::span<const Column *const> rest) {
    return std::ranges::equal(rest, std::span(factor.sparse).first(rest.size()),
                              {}, {},
                              [](const Column &column) { return &column; });
  };
  while (!leads(columns.subspan(unsorted)))
    ++unsorted;
  while (unsorted > 0)
    sortBy(context, *columns[--unsorted], factor.count);

  int64_t most = 1;
  for (const Column *column : columns)
    most = saturatingProduct(most, column->extent.size);
  starts = context.allocate(std::min(most, factor.count) + 2, sizeof(int64_t));
  auto *start = starts.as<int64_t>();
  // A column at a time, so that the loops vectorise.
  Buffer flags = context.allocateZeros(factor.count, 1);
  auto *__restrict isNew = flags.as<std::uint8_t>();
  int64_t entries = factor.count, found = entries > 0;
  for (const Column *column : columns)
    visitIndex(column->crd.bytes, [=, order = order]<class Index>() {
      const Index *__restrict crd = column->crd.as<Index>();
      for (int64_t at = 1; order && at < entries; ++at)
        isNew[at] |= crd[order[at]] != crd[order[at - 1]];
      for (int64_t at = 1; !order && at < entries; ++at)
        isNew[at] |= crd[at] != crd[at - 1];
    });
  start[0] = 0;
  for (int64_t at = 1; at < entries; ++at) {
    start[found] = at;
    found += isNew[at];
  }
  count = found;
  start[count] = factor.count;
}

} // namespace halley::runtime
