// The MAX or MIN of a background b[j], over the j that a row of its support
// lacks. Rank b once, best first. If a row holds ranks 0 to m - 1 but not m,
// its answer is the value of rank m. Those m entries are the ones whose rank
// within the row is the same as their rank in b.
#pragma once

#include "passes/simplify/Background.h"

namespace halley {

/// The background must have `index` and no other. Absent for a full row.
Term bestOutsideSupport(mlir::OpBuilder &builder, const Statement &user,
                        TermPool &pool, ta::Operator op, Index index,
                        const Background &background);

} // namespace halley
