// Faults that lie in no single line, but in entries that meet.
#pragma once

#include "runtime/assembly/Sort.h"
#include "runtime/io/read/Request.h"

namespace halley::runtime {

struct Collision {
  /// The entry that completes the fault, by its position in the listing.
  int64_t position;
  std::string cause;
};

/// The first entry of a symmetric file whose mirror image is listed before it.
std::optional<Collision> findBothTriangles(Context &context,
                                           const Request &request,
                                           const EntryChunk &entries);

/// The first duplicates that add up to more than an integer tensor can hold.
std::optional<Collision> findOverflowingSum(Context &context,
                                            const Request &request,
                                            const EntryChunk &entries);

} // namespace halley::runtime
