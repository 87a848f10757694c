// Whether a statement could store over an operand that it reads.
#pragma once

#include "passes/support/Statement.h"

namespace halley {

/// The accesses and gathers of `tensor`, which lies as the result does, that
/// could see new values if the result were stored over it. The others read the
/// place that is about to be written, or one outside the slice that is.
llvm::SmallVector<Term> strayReadsOf(mlir::Value tensor,
                                     const Statement &statement);

} // namespace halley
