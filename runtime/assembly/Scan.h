// Running totals, on all threads.
#pragma once

#include "runtime/context/Context.h"

#include <numeric>

namespace halley::runtime {

/// Calls place(range, total of all earlier ranges) on ranges that tile
/// [0, count). `place` returns the total through its range, and `sum` returns a
/// range's own. Returns the grand total.
template <class Sum, class Place>
int64_t scanRanges(Context &context, int64_t count, double itemWork, Sum sum,
                   Place place) {
  int64_t parts = context.partsFor(double(count) * itemWork, count);
  if (parts == 1)
    return place(Range{0, count}, int64_t(0));
  std::vector<int64_t> totals(parts + 1);
  context.forEachPart(parts, [&](int64_t part, int) {
    totals[part + 1] = sum(evenShare(count, part, parts));
  });
  std::partial_sum(totals.begin(), totals.end(), totals.begin());
  context.forEachPart(parts, [&](int64_t part, int) {
    place(evenShare(count, part, parts), totals[part]);
  });
  return totals.back();
}

/// The hardware follows only a few streams of stores, and a counting sort has
/// one for each bucket.
inline void prefetchStream(const void *written) {
  constexpr std::uintptr_t bytesAhead = 128;
  auto address = reinterpret_cast<std::uintptr_t>(written) + bytesAhead;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): may be past the array's end.
  __builtin_prefetch(reinterpret_cast<const void *>(address), /*write=*/1);
}

/// The cursors of a stable counting sort in which each lane, a contiguous share
/// of the items, is counted and then moved by one thread.
template <class Count> class BucketCursors {
public:
  /// Calls countLane(lane, counts) to fill in each lane's zeroed counts, and
  /// stores the `buckets` + 1 boundaries of the buckets in `starts`.
  template <class CountLane>
  BucketCursors(Context &context, int64_t lanes, int64_t buckets, Count *starts,
                CountLane countLane)
      : lanes(lanes), stride(buckets + padding),
        cursors(context.allocate(lanes * stride, sizeof(Count))) {
    context.forEachPart(lanes, [&](int64_t lane, int) {
      std::fill_n(ofLane(lane), buckets, 0);
      countLane(lane, ofLane(lane));
    });
    starts[buckets] = scanRanges(
        context, buckets, double(lanes),
        [&](Range range) { return sum(range); },
        [&](Range range, int64_t total) {
          return place(range, total, starts);
        });
  }

  /// Where the lane's next item goes, by bucket.
  Count *ofLane(int64_t lane) const {
    return cursors.as<Count>() + lane * stride;
  }

private:
  /// Keeps lanes off each other's cache lines.
  static constexpr int64_t padding = 32;

  int64_t sum(Range buckets) const {
    int64_t total = 0;
    for (int64_t lane = 0; lane < lanes; ++lane)
      for (int64_t bucket = buckets.begin; bucket < buckets.end; ++bucket)
        total += ofLane(lane)[bucket];
    return total;
  }

  int64_t place(Range buckets, int64_t total, Count *starts) const {
    Count *counts = ofLane(0);
    for (int64_t bucket = buckets.begin, step = stride, end = lanes * stride;
         bucket < buckets.end; ++bucket) {
      starts[bucket] = total;
      for (int64_t at = bucket; at < end; at += step)
        total += std::exchange(counts[at], total);
    }
    return total;
  }

  int64_t lanes, stride;
  Buffer cursors;
};

} // namespace halley::runtime
