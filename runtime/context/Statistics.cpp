#include "runtime/context/Statistics.h"

#include "runtime/context/Report.h"
#include "runtime/system/Clock.h"

#include <algorithm>
#include <cinttypes>
#include <cstdio>

namespace halley::runtime {

void Statistics::settle() {
  double seconds = monotonicSeconds();
  int64_t bytes = pool.allocatedBytes();
  if (current) {
    current->seconds += seconds - settledSeconds;
    current->bytes += bytes - settledBytes;
  }
  settledSeconds = seconds;
  settledBytes = bytes;
}

void Statistics::enter(int line) {
  settle();
  current = &costs[line];
  ++current->runs;
}

void Statistics::note(std::string_view text) {
  constexpr std::size_t mostNotes = 32;
  if (current && current->notes.size() < mostNotes &&
      std::ranges::count(current->notes, text) == 0)
    current->notes.emplace_back(text);
}

void Statistics::countCopy(int64_t toDevice, int64_t toHost) {
  if (!current)
    return;
  current->toDevice += toDevice;
  current->toHost += toHost;
}

void Statistics::countSent(int64_t bytes) {
  if (current)
    current->sent += bytes;
}

void Statistics::print(std::string_view sourceText) {
  settle();
  std::fprintf(stderr, "%5s %10s %12s %16s  %s\n", "line", "runs", "time (ms)",
               "bytes allocated", "statement");
  for (const auto &[line, cost] : costs) {
    std::string text(sourceLine(sourceText, line));
    text.erase(0, text.find_first_not_of(" \t"));
    std::fprintf(stderr, "%5d %10" PRId64 " %12.3f %16" PRId64 "  %s\n", line,
                 cost.runs, cost.seconds * 1e3, cost.bytes, text.c_str());
    for (const std::string &note : cost.notes)
      std::fprintf(stderr, "%50s%s\n", "", note.c_str());
    if (cost.toDevice + cost.toHost > 0)
      std::fprintf(stderr,
                   "%50scopied %" PRId64 " bytes to the GPU, and %" PRId64
                   " back\n",
                   "", cost.toDevice, cost.toHost);
    if (cost.sent > 0)
      std::fprintf(stderr, "%50sthe ranks sent %" PRId64 " bytes\n", "",
                   cost.sent);
  }
  std::fprintf(stderr, "peak bytes alive: %" PRId64 "\n", pool.peakBytes());
}

} // namespace halley::runtime
