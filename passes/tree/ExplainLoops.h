// What --explain says of a kernel's loops.
#pragma once

#include "dialects/it/IT.h"

namespace halley {

/// Their order, their merges and their early exits.
void explainLoops(it::KernelOp kernel);

} // namespace halley
