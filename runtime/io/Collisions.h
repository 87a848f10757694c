// Faults that lie in no single line, but in entries that meet.
#pragma once

#include "runtime/io/Listing.h"

namespace halley::runtime {

/// Throws a FileError for the first entry of a symmetric file whose mirror
/// image is listed before it.
void refuseBothTriangles(Context &context, const Request &request,
                         const Listing &listing);

/// Throws a FileError where duplicates add up to more than an integer tensor
/// can hold.
void refuseOverflowingSums(Context &context, const Request &request,
                           const Listing &listing);

} // namespace halley::runtime
