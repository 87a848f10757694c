// Sorting a listing in little more than its own memory.
#pragma once

#include "runtime/assembly/Listing.h"

namespace halley::runtime {

/// Sorts stably and sums duplicates. The runtime's sort needs about twice the
/// entries' memory besides, so a large listing is first dealt into slabs, which
/// are in order among themselves, and those are sorted one at a time.
void sortInSlabs(Context &context, const Blueprint &blueprint,
                 Listing &listing);

} // namespace halley::runtime
