// What one nest costs, in nominal inner iterations.
#pragma once

#include "passes/plan/Shape.h"

namespace halley {

/// What reordering a tensor costs for each entry.
inline constexpr double transposeCost = 25;

/// Without its temporaries. `usesServices` allows the runtime's conversions and
/// BLAS in place of loops.
double costOfNest(const Statement &statement, Shape &shape, bool usesServices);

} // namespace halley
