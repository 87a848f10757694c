#pragma once

#include "runtime/context/Context.h"

namespace halley::runtime {

class Feeder;
struct Folder;

/// What one thread keeps from part to part of a launch.
class Runner : public HalleyPart {
public:
  /// A kernel that gives a scalar has a `folder`.
  Runner(Context &context, const HalleyLaunch &launch,
         const Folder *folder = nullptr);
  ~Runner();

  void run(int64_t part, int64_t parts);
  void runOver(Range coordinates, const HalleySlot *arguments);
  void *scratchTable(int64_t which, int64_t bytes);

protected:
  Context &context;

private:
  const HalleyLaunch &launch;
  const Folder *folder;
  std::vector<Buffer> tables;
  std::unique_ptr<Feeder> feeder;
};

/// A value for each thread, made by make(thread) when that thread first asks.
/// The caller's own needs no allocation, as most launches are small.
template <class Make> class PerThread {
public:
  using Value = std::invoke_result_t<Make, int>;

  PerThread(const Context &context, int64_t parts, Make make)
      : make(make), callers{make(0)}, workers(parts > 1 ? context.threads : 0) {
  }

  Value &operator[](int thread) {
    if (thread == 0)
      return callers.value;
    if (!workers[thread])
      workers[thread].reset(new Padded{make(thread)});
    return workers[thread]->value;
  }

private:
  struct alignas(128) Padded {
    Value value;
  };

  Make make;
  Padded callers;
  std::vector<std::unique_ptr<Padded>> workers;
};

/// Several parts a thread, if the launch may be split.
inline int64_t partCount(const Context &context, const HalleyLaunch &launch) {
  return launch.isParallel ? context.partsFor(launch.work, launch.extent) : 1;
}

} // namespace halley::runtime
