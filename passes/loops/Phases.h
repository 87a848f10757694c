// The forms of a kernel that may repeat; see rt.in_phase and rt.is_uniform.
#pragma once

#include "passes/loops/Levels.h"
#include "passes/support/ReusePlan.h"

namespace halley {

/// Emits the kernel's usual loops, and the other phases that `plan` needs.
void emitPhases(Frame &frame, it::KernelOp kernel, Span part,
                const ReusePlan &plan);

} // namespace halley
