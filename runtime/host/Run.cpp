// Running a compiled function, and the calls through which it sees its run.
#include "runtime/context/Context.h"
#include "runtime/context/Engine.h"
#include "runtime/context/Report.h"
#include "runtime/context/Statistics.h"
#include "runtime/gpu/Twins.h"
#include "runtime/ranks/Group.h"
#include "runtime/support/Message.h"
#include "runtime/system/Clock.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <stdexcept>

using namespace halley::runtime;

static std::optional<Fault> faultOf(FunctionRef<void()> action) {
  try {
    action();
    return std::nullopt;
  } catch (Fault &fault) {
    return std::move(fault);
  } catch (const std::bad_alloc &) {
    return Fault{"out of memory"};
  } catch (const std::length_error &) {
    return Fault{"out of memory"};
  }
}

static RunError describe(const Context &context, const Fault &fault) {
  HalleySite site = fault.site ? fault.site : context.site;
  return {.line = lineOf(site),
          .column = columnOf(site),
          .cause = fault.message.substr(0, fault.message.find('\n')),
          .report =
              formatReport(context.options, site, "error", fault.message)};
}

/// After a success, the context still lists the results.
static std::optional<RunError> execute(Context &context,
                                       HalleyFunction *function,
                                       const HalleySlot *arguments,
                                       HalleySlot *results) {
  std::optional<Fault> fault = faultOf([&] {
    function(&context, arguments, results);
    context.awaitDevice();
    for (const TensorRef &result : context.options.leavesResultsOnGpu
                                       ? std::span<const TensorRef>()
                                       : context.heldTensors())
      gpu::fetch(context, *result);
  });
  context.workspaces.clear();
  context.lists.clear();
  context.saved = {};
  context.lifetimeBuffer = {};
  std::optional<Fault> flushFault = faultOf([&] { context.flush(); });
  if (context.statistics && context.isFirstRank())
    context.statistics->print(context.options.sourceText);
  if (!fault && !flushFault)
    return std::nullopt;
  context.takeReferences();
  return describe(context, fault ? *fault : *flushFault);
}

static bool reportLeaks(Context &context) {
  std::size_t tensors = context.takeReferences().size();
  long long bytes = context.pool().liveBytes();
  if (tensors == 0 && bytes == 0)
    return false;
  std::fprintf(stderr,
               "halley: leak: %zu tensors were not released, and %lld other "
               "bytes are alive\n",
               tensors, bytes);
  return true;
}

/// Whether it failed. Of the ranks that have had a fault, the first reports it.
static bool runAndReport(Context &context, HalleyFunction *main) {
  Ranks alone;
  const Ranks &ranks = context.options.ranks ? *context.options.ranks : alone;
  Group group(context, ranks);
  context.group = context.options.ranks ? &group : nullptr;
  context.rank = group.rank;
  context.pool().leaveMargins(ranks.count);
  context.pool().shareMachine(ranks.countHere);
  std::optional<RunError> error = execute(context, main, nullptr, nullptr);
  std::optional<int> faulted = group.finish(error.has_value());
  context.group = nullptr;
  if (faulted == group.rank)
    std::fputs(error ? error->report.c_str()
                     : "halley: error: the ranks did not end together\n",
               stderr);
  return faulted.has_value();
}

namespace halley::runtime {

std::shared_ptr<Engine> makeEngine() { return std::make_shared<Engine>(); }

void forgetPatterns(Engine &engine) { engine.pool->cache.clear(); }

std::optional<RunError> run(const std::shared_ptr<Engine> &engine,
                            HalleyFunction *function, const RunOptions &options,
                            const HalleySlot *arguments, HalleySlot *results) {
  Context context(*engine, options);
  std::optional<RunError> error =
      execute(context, function, arguments, results);
  for (TensorRef &result : context.takeReferences())
    (void)result.release();
  return error;
}

int runProgram(HalleyFunction *main, const RunOptions &options) {
  // The write then fails instead, which becomes a fault.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  Engine engine;
  Context context(engine, options);
  bool hasFailed = runAndReport(context, main);
  if (std::getenv("HALLEY_CHECK_LEAKS") && reportLeaks(context))
    return 3;
  return hasFailed ? 1 : 0;
}

} // namespace halley::runtime

int halley_main(HalleyFunction *function, const char *sourceName,
                const char *sourceText, int64_t seed, int64_t precision) {
  return runProgram(function, {.sourceName = sourceName,
                               .sourceText = sourceText,
                               .seed = seed,
                               .precision = static_cast<int>(precision)});
}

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
  context.group->sum(0);
  return context.group->gather(monotonicSeconds()).front();
}

/// The finaliser of SplitMix64.
static std::uint64_t mix(std::uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

int64_t halley_random_key(HalleyContext *opaque, HalleySite site) {
  constexpr std::uint64_t goldenRatio = 0x9E3779B97F4A7C15;
  Context &context = Context::enter(opaque, site);
  return mix(mix(context.options.seed) +
             ++context.randomKeysDrawn * goldenRatio);
}
