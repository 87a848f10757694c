// The jobs of a kernel whose result's pattern may be known; see rt.in_phase.
#pragma once

#include "passes/loops/Levels.h"
#include "passes/support/ReusePlan.h"

namespace halley {

/// Emits the kernel's usual loops, and the other phases that `plan` needs.
void emitPhases(Frame &frame, it::KernelOp kernel, Span part,
                const ReusePlan &plan);

} // namespace halley
