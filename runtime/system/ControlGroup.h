// The limits of this process's control groups, which is how a container bounds
// it. Each is `tooMany` where there is none.
#pragma once

#include "runtime/support/Range.h"

namespace halley::runtime {

/// The quota of processor time, in cores, rounded up.
int64_t groupCoreLimit();

int64_t groupMemoryLimit();

/// The limit less what the group's processes hold. Cached files do not count,
/// as they make way.
int64_t groupFreeMemory();

} // namespace halley::runtime
