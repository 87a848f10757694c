// The calls through which compiled code sees its run: faults, notes, the clock
// and random keys.
#include "runtime/context/Report.h"
#include "runtime/context/Statistics.h"
#include "runtime/ranks/Group.h"
#include "runtime/support/Message.h"
#include "runtime/system/Clock.h"

#include <cstdio>
#include <ctime>

using namespace halley::runtime;

/// Leaves the context as it is, so that a kernel may call it on any thread.
void halley_fail(HalleyContext *opaque, HalleySite site, const char *format,
                 const char *types, const HalleySlot *arguments) {
  int precision = static_cast<Context *>(opaque)->options.precision;
  throw Fault{formatMessage(format, types, arguments, precision), site};
}

void halley_enter_statement(HalleyContext *opaque, HalleySite site) {
  if (Statistics *statistics = Context::enter(opaque, site).statistics.get()) {
    static_cast<Context *>(opaque)->awaitDevice();
    statistics->enter(lineOf(site));
  }
}

void halley_note(HalleyContext *opaque, HalleySite site, const char *text) {
  Context::enter(opaque, site).note(text);
}

void halley_weigh(HalleyContext *opaque, HalleySite site, double points,
                  double entries, const char *cause) {
  constexpr double secondsOfPoints = 2e9, vastRatio = 1e3;
  Context &context = Context::enter(opaque, site);
  if (points <= std::max(secondsOfPoints, vastRatio * entries) ||
      !context.warnedSites.insert(site).second)
    return;
  std::array<char, 128> counts{};
  std::snprintf(counts.data(), counts.size(),
                "this will visit about %.1e points, for tensors with only %.0f "
                "entries: ",
                points, entries);
  context.warn(counts.data() + std::string(cause));
}

/// Goes by the time, as an iteration of a loop may take nanoseconds or minutes.
/// The coarse clock is the one that is cheap to read.
void halley_poll(HalleyContext *opaque, HalleySite site) {
  constexpr double secondsBetweenPolls = 0.05;
  Context &context = *static_cast<Context *>(opaque);
  if (!context.options.shouldStop)
    return;
  timespec now;
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  double seconds = double(now.tv_sec) + 1e-9 * double(now.tv_nsec);
  if (seconds < context.nextPollTime)
    return;
  context.nextPollTime = seconds + secondsBetweenPolls;
  if (context.options.shouldStop())
    throw Fault{"interrupted", site};
}

double halley_time(HalleyContext *opaque, HalleySite site) {
  Context &context = Context::enter(opaque, site);
  context.awaitDevice();
  if (!context.group)
    return monotonicSeconds();
  // Rank 0's time, once all ranks have done their work.
  context.group->barrier();
  return context.group->gather(monotonicSeconds()).front();
}

/// The finaliser of SplitMix64.
static std::uint64_t mix(std::uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

int64_t halley_random_key(HalleyContext *opaque, HalleySite site) {
  Context &context = Context::enter(opaque, site);
  return mix(mix(context.options.seed) +
             ++context.randomKeysDrawn * goldenRatio);
}
