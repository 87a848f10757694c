// How many threads a generated kernel gets, and which work each takes. It
// follows from the sizes and the pattern, so a run repeats bit for bit.
#pragma once

#include "runtime/gpu/Gpu.h"
#include "runtime/gpu/device/Grid.h"

namespace halley::runtime::gpu {

class Schedule {
public:
  Schedule(Gpu &gpu, const HalleyDeviceLaunch &launch);

  /// One grid for all the tasks, with at most so many threads.
  Grid whole(int64_t mostThreads) const;
  void run(const Grid &grid) const;
  /// Runs all the tasks, and gives the long fibres more lanes than the rest.
  void runBalanced() const;

private:
  /// Those fibres that have more than `least` positions, and at most `most`.
  struct Class {
    int64_t least, most;
    Grid grid;
  };
  struct Classes;
  std::vector<Class> classesBeyond(const Grid &usual) const;

  Gpu &gpu;
  const HalleyDeviceLaunch &launch;
  /// At least the number of tasks, and the mean length of the loop that lanes
  /// run along.
  int64_t tasks, length = 1;
  /// Of the tensors whose level the outer loop walks, the one with the most
  /// positions there.
  const Tensor *walked = nullptr;
};

} // namespace halley::runtime::gpu
