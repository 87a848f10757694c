// The statements that are better left to the runtime than to loops.
#pragma once

#include "passes/support/Statement.h"

namespace halley {

/// Whether the statement only rearranges one tensor's entries, which the
/// runtime does best.
bool isConversion(const Statement &statement);

/// Whether the statement is a dense matrix product, once its indices are
/// grouped, and not known to be too small for BLAS.
bool isMatrixProduct(const Statement &statement);

/// Whether a conversion transposes a sparse matrix, whose entries may be dense
/// blocks.
bool transposesMatrix(const Statement &conversion);

/// Whether a conversion can be made even if its loop would never reach it. One
/// with a dense level that its source lacks may be guarded because it would not
/// fit in memory.
bool isSafeToSpeculate(const Statement &conversion);

} // namespace halley
