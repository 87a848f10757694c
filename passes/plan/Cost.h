// What one nest costs, in the units of the target's description.
#pragma once

#include "passes/plan/Shape.h"
#include "passes/support/Target.h"

namespace halley {

/// Without its temporaries. `usesServices` allows the runtime's conversions and
/// BLAS in place of loops.
double costOfNest(const Statement &statement, Shape &shape,
                  const TargetDescription &target, bool usesServices);

} // namespace halley
