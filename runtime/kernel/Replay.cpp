// Computes a result's values from a tape, a strip of writes at a time.
#include "runtime/context/Copy.h"
#include "runtime/kernel/Refill.h"
#include "runtime/kernel/Runner.h"
#include "runtime/support/Fold.h"

#include <algorithm>

namespace halley::runtime {
namespace {

constexpr int64_t stripLength = Folder::longestRuns;

/// Sets the result's values aside, and has the threads call visit(writes,
/// replay) on ranges of them. replay(rows, count) gives those rows' values.
void forEachShare(Context &context, const Assembly &assembly, int64_t writes,
                  Tensor &result, auto visit) {
  int bytes = result.type.element.bytes;
  result.setValues(context.allocate(result.entryCount(), bytes));
  // With no work, it is given no tables.
  HalleyLaunch launch{assembly.launch.kernel, assembly.launch.arguments};
  context.forEachRange(writes, 1, [&](Range share) {
    alignas(64) std::array<Bits, stripLength> strip;
    Runner runner(context, launch);
    runner.phase = Phase::Replay;
    runner.values = strip.data();
    visit(share, [&](const std::int32_t *rows, int64_t count) {
      runner.tape = rows;
      runner.runOver({0, count}, launch.arguments);
      return Words{strip.data(), bytes};
    });
  });
}

void forEachStrip(Range share, auto visit) {
  for (int64_t first = share.begin; first < share.end; first += stripLength)
    visit(first, std::min(stripLength, share.end - first));
}

void store(Tensor &result, int64_t first, Words strip, int64_t count) {
  copyWords(result.valueWords().from(first), strip, count,
            result.values.length * strip.bytes >= streamedBytes);
}

} // namespace

void replayTape(Context &context, const Assembly &assembly, int64_t columns,
                const Tape &tape, Tensor &result) {
  const auto *rows = tape.rows.as<std::int32_t>(),
             *places = tape.places.as<std::int32_t>();
  Folder folder = Folder::of(result.type.element, assembly.fold);
  // The writes to one place stay on one thread.
  auto pastRun = [&](int64_t write) {
    return write == 0 ? 0
                      : std::upper_bound(places + write, places + tape.writes,
                                         places[write - 1]) -
                            places;
  };
  forEachShare(
      context, assembly, tape.writes, result, [&](Range share, auto replay) {
        if (!places)
          return forEachStrip(share, [&](int64_t first, int64_t count) {
            store(result, first, replay(rows + first * columns, count), count);
          });
        Bits total = 0;
        forEachStrip(
            {pastRun(share.begin), pastRun(share.end)},
            [&](int64_t first, int64_t count) {
              bool continues = first > 0 && places[first] == places[first - 1];
              total = folder.runs(continues ? &total : nullptr, places + first,
                                  replay(rows + first * columns, count).data,
                                  count, result.values.data);
            });
      });
}

void replayEntrywise(Context &context, const Assembly &assembly,
                     int64_t columns, Tensor &result) {
  forEachShare(
      context, assembly, result.entryCount(), result,
      [&](Range share, auto replay) {
        std::vector<std::int32_t> rows;
        for (int64_t at = 0; at < std::min(stripLength, share.size()); ++at)
          rows.insert(rows.end(), columns, std::int32_t(share.begin + at));
        forEachStrip(share, [&](int64_t first, int64_t count) {
          store(result, first, replay(rows.data(), count), count);
          for (std::int32_t &position : rows)
            position += stripLength;
        });
      });
}

} // namespace halley::runtime
