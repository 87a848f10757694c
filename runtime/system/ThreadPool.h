#pragma once

#include "runtime/support/FunctionRef.h"

#include <atomic>
#include <cstdint>
#include <memory>

namespace halley::runtime {

/// Worker threads, started when first needed. They serve one caller at a time;
/// any other runs its parts itself.
class ThreadPool {
public:
  using Body = FunctionRef<void(std::int64_t part, int thread)>;

  ThreadPool();
  ~ThreadPool();

  /// See Context::forEachPart. The caller is thread 0.
  void run(std::int64_t parts, int threads, Body body);

  /// The same on the `size` threads of a host's OpenMP, by its GOMP_parallel.
  static void runOn(void (*team)(void (*)(void *), void *, unsigned, unsigned),
                    int size, std::int64_t parts, Body body);

private:
  class Crew;

  void abandonInheritedCrew(int process);

  std::unique_ptr<Crew> crew;
  /// The process that is using the crew, or 0. A plain flag would stay set for
  /// ever in a child forked at the wrong moment.
  std::atomic<int> user = 0;
};

/// OMP_NUM_THREADS, or 0.
int askedThreadCount();

/// OMP_NUM_THREADS, else the cores this process may use, within its quota.
int defaultThreadCount();

} // namespace halley::runtime
