#pragma once

#include "runtime/assembly/Build.h"

namespace halley::runtime {

/// A launch of a kernel whose result's pattern is known only once it has run.
struct Assembly {
  const HalleyLaunch &launch;
  Blueprint blueprint;
  Fold fold;
  /// An ordered fibre need keep only so many entries.
  int64_t largest = INT64_MAX;
};

} // namespace halley::runtime
