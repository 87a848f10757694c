// The loop that threads share, on any target.
#pragma once

#include "dialects/it/IT.h"
#include "dialects/rt/RT.h"

namespace halley {

/// The loop around the kernel's write, or the one that gives its scalar, if
/// any. In a slice, that is the first loop with more than one coordinate.
it::ForOp outerLoopOf(it::KernelOp kernel);

/// Whether its iterations can be numbered: its domain is a range or one level
/// without repeats.
bool isCountable(it::ForOp loop);

/// Whether it is over a range that is the last, dense level of an operand or
/// the result.
bool runsOverNeighbours(it::ForOp loop);

/// For a kernel on a GPU.
rt::Outcome outcomeOf(it::KernelOp kernel);
/// Whether such a kernel's entries come in storage order, each once.
bool emitsInOrder(it::KernelOp kernel);

} // namespace halley
