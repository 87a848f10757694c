// Output-domain inference through a subscript such as `j - 2`.
#pragma once

#include "passes/support/Statement.h"

namespace halley {

/// Reads a `ta.shift` of `A` in place of `A[i, j - 2]`, if the sizes show that
/// no entry falls off, and the result can then share that level.
void shareThroughShift(mlir::OpBuilder &builder, Statement &statement,
                       TermPool &pool);

} // namespace halley
