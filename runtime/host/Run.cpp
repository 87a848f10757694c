// Running a compiled function.
#include "runtime/context/Context.h"
#include "runtime/context/Engine.h"
#include "runtime/context/Report.h"
#include "runtime/context/Statistics.h"
#include "runtime/gpu/Twins.h"
#include "runtime/ranks/Group.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>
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
