// A dense product that is only filtered or reduced. Computing it whole lets
// BLAS do so, but it may dwarf its operands, so the choice is left to run time.
#pragma once

#include "passes/plan/Plan.h"

namespace halley {

/// An access to such a temporary, of `nest` or of one of its temporaries,
/// unless it is known to be small.
Term findWholeProduct(const Statement &nest);

/// An i1: whether it is large, and several times the size of all the operands.
mlir::Value emitIsTooLarge(mlir::OpBuilder &builder, Term product,
                           const Statement &statement);

} // namespace halley
