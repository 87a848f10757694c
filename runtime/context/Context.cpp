#include "runtime/context/Context.h"

#include "runtime/context/Engine.h"
#include "runtime/context/Report.h"
#include "runtime/context/Statistics.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>

namespace halley::runtime {

static constexpr int64_t defaultGrain = 40'000;
static constexpr int partsPerThread = 16;

Context::Context(Engine &engine, const RunOptions &options)
    : options(options),
      threads(std::min(maxThreads, options.threads > 0 ? options.threads
                                                       : defaultThreadCount())),
      grain(options.grain > 0 ? options.grain : defaultGrain),
      statistics(options.printsStatistics ? new Statistics(*engine.pool)
                                          : nullptr),
      engine(engine) {}

Context::~Context() = default;

Pool &Context::pool() const { return *engine.pool; }

Blas &Context::blas() const { return engine.blas; }

Memo &Context::orders() const { return engine.orders; }

Buffer Context::allocate(int64_t count, int64_t itemBytes) const {
  return pool().allocate(count, itemBytes, /*isZeroed=*/false);
}

Buffer Context::allocateZeros(int64_t count, int64_t itemBytes) const {
  return pool().allocate(count, itemBytes, /*isZeroed=*/true);
}

bool Context::reuses() {
  if (!isReuseOn) {
    const char *setting = std::getenv("HALLEY_REUSE");
    isReuseOn = !setting || std::string_view(setting) != "0";
  }
  return *isReuseOn;
}

void Context::note(std::string_view text) const {
  if (statistics)
    statistics->note(text);
}

//===-- References --------------------------------------------------------===//

HalleyTensor *Context::adopt(TensorRef tensor) {
  return references.emplace_back(std::move(tensor)).get();
}

/// A run holds about one reference for each variable, so a search is quick.
TensorRef Context::reclaim(HalleyTensor *tensor) {
  auto listed = std::ranges::find(references.rbegin(), references.rend(),
                                  tensor, &TensorRef::get);
  if (listed == references.rend())
    throw Fault{"internal error: a tensor was released that is not held"};
  TensorRef reference = std::move(*listed);
  listed->swap(references.back());
  references.pop_back();
  return reference;
}

/// An argument may have one reference too, but that one is the host's.
bool Context::holdsAlone(const Tensor &tensor) const {
  return !tensor.isShared() &&
         std::ranges::count(references, &tensor, &TensorRef::get) != 0;
}

//===-- Threads -----------------------------------------------------------===//

int Context::threadsFor(double work) const {
  if (!(work >= double(grain)))
    return 1;
  return int(std::min<double>(threads, 1 + work / double(grain)));
}

int64_t Context::partsFor(double work, int64_t items) const {
  int busy = threadsFor(work);
  if (busy == 1 || items <= 1)
    return 1;
  double each =
      std::clamp<double>(work / double(grain) / busy, 1, partsPerThread);
  return std::min(items, busy * int64_t(each));
}

void Context::forEachPart(int64_t parts, FunctionRef<void(int64_t, int)> body) {
  if (parts > 1 && threads > 1 && options.team)
    return ThreadPool::runOn(options.team, threads, parts, body);
  if (parts > 1 && threads > 1)
    return engine.threadPool.run(parts, std::min<int64_t>(threads, parts),
                                 body);
  for (int64_t part = 0; part < parts; ++part)
    body(part, 0);
}

void Context::forEachRange(int64_t count, double itemWork,
                           FunctionRef<void(Range)> body) {
  int64_t parts = partsFor(double(count) * itemWork, count);
  if (parts == 1)
    return body({0, count});
  forEachPart(parts,
              [&](int64_t part, int) { body(evenShare(count, part, parts)); });
}

//===-- Output ------------------------------------------------------------===//

[[noreturn]] static void failToWrite() {
  throw Fault{"cannot write to standard output: " +
              std::generic_category().message(errno)};
}

void Context::write(std::string_view text) {
  if (!isFirstRank())
    return;
  if (options.print && !options.print(text))
    throw Fault{"cannot print"};
  if (!options.print && !text.empty() &&
      std::fwrite(text.data(), 1, text.size(), stdout) != text.size())
    failToWrite();
}

void Context::flush() {
  if (std::fflush(stdout) != 0)
    failToWrite();
}

void Context::warn(std::string_view message) {
  if (!isFirstRank())
    return;
  flush();
  std::fputs(formatReport(options, site, "warning", message).c_str(), stderr);
}

} // namespace halley::runtime
