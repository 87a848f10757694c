// Memory as the operating system offers it.
#pragma once

#include "runtime/support/Range.h"

namespace halley::runtime {

/// Zeroed pages that cost nothing until they are touched.
struct Mapping {
  /// `data` is null on failure. A large mapping is on huge pages.
  static Mapping make(int64_t bytes, int64_t margin = 0);
  void unmap() const;
  /// Makes the margins usable, if it can.
  bool openMargins();

  void *data = nullptr;
  int64_t bytes = 0;
  /// About how much of it has ever been in use.
  int64_t residentBytes = 0;
  /// Address space that is set aside on both sides, in whole huge pages.
  int64_t margin = 0;
  bool hasOpenMargins = false;
};

/// What `ulimit -v` and `ulimit -d` allow, or `tooMany`.
int64_t addressSpaceLimit();

/// The most this process can have: the least of the machine's memory, the
/// limits of its control groups, and its own resource limits.
int64_t systemMemoryLimit();

/// How much more the machine and the control groups could give now, beside what
/// all programs hold.
int64_t availableMemory();

} // namespace halley::runtime
