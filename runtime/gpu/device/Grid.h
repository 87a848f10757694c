// The first parameter of a generated kernel: how its threads share the work.
#pragma once

#include "runtime/gpu/device/Array.h"

namespace halley::runtime::gpu {

/// A *group* of threads runs an iteration of the outer loop, a *task*. From its
/// lowest bits, a thread's number has its lane across, its lane along, its tile
/// and its group. A *tile* is a further share of the lanes across, which may be
/// in another block.
struct Grid {
  unsigned acrossBits = 0, alongBits = 0, tileBits = 0;
  /// This launch runs those from `firstGroup` to `endGroup`.
  Number groups = 0, firstGroup = 0, endGroup = 0;

  /// For an outer loop that cannot be counted. Each group takes a range of the
  /// coordinates below `extent`, with equal shares of `cuts`, if there are any.
  Number extent = 0;
  Array cuts;
  Number cutCount = 0;

  /// If set, each group has one task from this list.
  Array tasks;
  /// If set, a task is left out if it has more than `longest` positions here.
  Array pos;
  Number longest = 0;

  /// For a scalar, each group's share. For entries, their values, or null while
  /// they are only counted.
  Array values;
  /// Each thread's number of entries or, once counted, that of all earlier
  /// threads.
  Array counts;
  /// The entries' coordinates, in a column of `columnLength` for each level.
  Array columns;
  Number columnLength = 0;
  /// The place of a thread's next entry, less its place in `counts`.
  Number next = 0;

  unsigned groupBits() const { return acrossBits + alongBits + tileBits; }
};

} // namespace halley::runtime::gpu
