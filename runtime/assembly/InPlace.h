// Making a sparse tensor out of a listing's own arrays.
#pragma once

#include "runtime/assembly/Listing.h"

namespace halley::runtime {

/// As buildFromEntries, summing duplicates, but in about half the memory.
TensorRef buildFromListing(Context &context, const Blueprint &blueprint,
                           Listing listing);

} // namespace halley::runtime
