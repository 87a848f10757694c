#include "runtime/gpu/Entries.h"

namespace halley::runtime::gpu {

Entries::Entries(Gpu &gpu, int64_t levels, int64_t count, int64_t valueBytes)
    : levels(levels), count(count),
      columns(gpu.allocate(saturatingProduct(levels, count))),
      values(gpu.allocate(count, valueBytes)) {}

/// Moves each key's origin with it. Null `origins` are the keys' own places.
static Vector sortKeys(Gpu &gpu, Vector keys, Vector origins, int64_t count,
                       int64_t size) {
  int64_t threads = usualBlock * divideUp(count, Deal::rounds * usualBlock);
  Vector starts = gpu.allocate(threads + 1);
  for (int64_t shift = 0; std::cmp_less(shift, std::bit_width(Word(size - 1)));
       shift += Deal::digitBits) {
    Deal deal{.keys = keys,
              .origins = origins,
              .starts = starts,
              .keyCount = count,
              .shift = shift};
    gpu.run(deal, threads);
    gpu.scan(starts, threads - 1);
    Vector toKeys = gpu.allocate(count, keys.bytes),
           toOrigins =
               gpu.allocate(count, std::cmp_greater(count, UINT32_MAX) ? 8 : 4);
    deal.toKeys = toKeys;
    deal.toOrigins = toOrigins;
    gpu.run(deal, threads);
    keys = toKeys;
    origins = toOrigins;
  }
  return origins;
}

Entries sorted(Gpu &gpu, const Entries &entries,
               std::span<const int64_t> sizes) {
  int64_t count = entries.count;
  if (count < 2 || sizes.empty())
    return entries;
  // From the last column. A key is made of as many columns as it has room for.
  Vector origins;
  for (int64_t end = std::ssize(sizes), first; end > 0; end = first) {
    int64_t size = sizes[first = end - 1];
    while (first > 0 && saturatingProduct(size, sizes[first - 1]) < tooMany)
      size *= sizes[--first];
    Vector keys =
        gpu.filled(count, std::cmp_greater(size, UINT32_MAX) ? 8 : 4, 0);
    for (int64_t level = end - 1, stride = 1; level >= first;
         stride *= sizes[level--])
      gpu.run(Map{keys, entries.column(level), origins, stride, keys}, count);
    origins = sortKeys(gpu, std::move(keys), origins, count, size);
  }
  Entries result(gpu, entries.levels, count, entries.values.bytes);
  for (int64_t level = 0; level < entries.levels; ++level)
    gpu.run(Map{result.column(level), entries.column(level), origins}, count);
  gpu.run(Copy{result.values, entries.values, origins}, count);
  return result;
}

/// One thread folds a run, so long runs are cut up, and their totals folded in
/// the next round.
Entries folded(Gpu &gpu, Entries entries, Folding folding) {
  for (bool wasCut = entries.count > 0; wasCut;) {
    int64_t count = entries.count;
    Vector numbers = gpu.filled(count + 2, sizeof(Word), 0);
    gpu.run(MarkHeads{numbers, entries.columns, count, entries.levels,
                      numbers.from(count + 1)},
            count);
    gpu.scan(numbers, count);
    std::array<int64_t, 2> outcome;
    gpu.download(outcome.data(), numbers.from(count), sizeof outcome);
    Entries fewer(gpu, entries.levels, outcome[0], entries.values.bytes);
    for (int64_t level = 0; level < entries.levels; ++level)
      gpu.run(Keep{fewer.column(level), entries.column(level), numbers}, count);
    gpu.run(FoldRuns{fewer.values, entries.values, numbers, folding}, count);
    entries = fewer;
    wasCut = outcome[1] != 0;
  }
  return entries;
}

Entries concatenated(Gpu &gpu, std::span<const Entries> lists) {
  int64_t count = 0, at = 0;
  for (const Entries &list : lists)
    count += list.count;
  Entries all(gpu, lists.front().levels, count, lists.front().values.bytes);
  for (const Entries &list : lists) {
    for (int64_t level = 0; level < all.levels; ++level)
      gpu.copy(all.column(level).from(at), list.column(level), list.count);
    gpu.copy(all.values.from(at), list.values, list.count);
    at += list.count;
  }
  return all;
}

} // namespace halley::runtime::gpu
