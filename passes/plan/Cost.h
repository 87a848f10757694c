// What one nest costs, in nominal inner iterations.
#pragma once

#include "passes/plan/Shape.h"

namespace halley {

/// Without its temporaries. `usesServices` allows the runtime's conversions and
/// BLAS in place of loops.
double costOfNest(const Statement &statement, Shape &shape, bool usesServices);

} // namespace halley
