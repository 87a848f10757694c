// Solving a match, `k == e`, for one of its indices.
#pragma once

#include "passes/support/Term.h"

namespace halley {

/// Whether `match` allows at most one coordinate of `index`, which arithmetic
/// can find: that of `k` is `e`, and `k == 2 * i + 1` gives `i` as `(k - 1) /
/// 2`.
bool isSolvable(Term match, Index index);

/// That coordinate, from the match's other indices. It may still not match, as
/// a division rounds.
Term solve(Term match, Index index, TermPool &pool);

} // namespace halley
