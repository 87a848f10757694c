// Each kind of reduction, as a loop that carries values.
#pragma once

#include "passes/tree/Scope.h"

namespace halley {

/// A loop over one of the indices of `reduce`, with an empty body. Its first
/// two results are the reduction's value, and whether there was anything to
/// reduce.
it::ForOp createReducingLoop(mlir::OpBuilder &builder, mlir::Location loc,
                             Term reduce, Index index, mlir::Value domain);

/// Ends the body of such a loop, by reducing one more entry.
void yieldEntry(mlir::OpBuilder &builder, it::ForOp loop, ta::Operator op,
                const Entry &entry);

} // namespace halley
