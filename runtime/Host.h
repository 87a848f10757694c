// What a program that runs compiled code sees of the runtime.
#pragma once

#include "runtime/Abi.h"

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace halley::runtime {

/// The buffer pool and the worker threads, which outlive a run. Several threads
/// may run functions on one engine at once, and so may a forked child.
class Engine;
std::shared_ptr<Engine> makeEngine();
/// An engine knows a kernel by its address, so it must forget before code that
/// it has run is unloaded.
void forgetPatterns(Engine &engine);

/// Names the OpenBLAS to load, unless HALLEY_OPENBLAS does. It must come before
/// any run.
void preferOpenBlas(const std::string &path);

class Ranks;

/// A run that is given more uses this many.
inline constexpr int maxThreads = 4096;

struct RunOptions {
  std::string_view sourceName;
  std::string_view sourceText;
  /// Where this process has read `sourceText` from, in case that is a pipe.
  std::string sourcePath;
  std::vector<std::string> inputs;
  /// 0 means OMP_NUM_THREADS, else the cores this process may use.
  int threads = 0;
  /// The GOMP_parallel of a host's OpenMP, whose threads then do the work. Idle
  /// ones spin, so two sets would take each other's cores.
  void (*team)(void (*)(void *), void *, unsigned, unsigned) = nullptr;
  /// The least work worth a second thread; 0 means the default.
  std::int64_t grain = 0;
  std::int64_t seed = 0;
  /// Digits of printed reals; 0 means the language's defaults.
  int precision = 0;
  bool printsStatistics = false;
  /// Whether a GPU's results may stay there. The host must then fetch them
  /// before it reads them.
  bool leavesResultsOnGpu = false;
  /// For runProgram, if the code was compiled for ranks. All of them run it.
  const Ranks *ranks = nullptr;
  /// If set, it takes what the program prints, and returns whether it could.
  std::function<bool(std::string_view)> print;
  /// Asked now and then, from halley_poll.
  std::function<bool()> shouldStop;
};

struct RunError {
  int line = 0;
  int column = 0;
  std::string cause;
  /// `file:line:col: error: cause`, the source line, a caret, and any notes.
  std::string report;
};

/// After an error, nothing that the run allocated is alive.
std::optional<RunError> run(const std::shared_ptr<Engine> &engine,
                            HalleyFunction *function, const RunOptions &options,
                            const HalleySlot *arguments = nullptr,
                            HalleySlot *results = nullptr);

/// Runs a `main` on an engine of its own and reports to standard error, for an
/// exit status. With HALLEY_CHECK_LEAKS set in the environment, a tensor that
/// a finished program did not release, or a buffer that is alive at the end,
/// gives a message and status 3.
int runProgram(HalleyFunction *main, const RunOptions &options);

struct Symbol {
  const char *name;
  void *address;
};

/// The functions of Abi.h, for a JIT.
std::span<const Symbol> symbols();

} // namespace halley::runtime
