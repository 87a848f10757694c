// A masked product can push each operand entry towards the result, or pull each
// result entry from the operands. Which is cheaper depends on the data.
#pragma once

#include "passes/plan/Plan.h"

namespace halley {

/// Whether the statement is a masked product with no hint.
bool hasDirection(const Statement &statement);

/// Whether some data would make `opposite` beat the `usual` plan.
bool mayBeCheaper(const Plan &opposite, const Plan &usual);

/// An i1: whether the operands at hand do, by their average fibres.
mlir::Value emitIsCheaper(mlir::OpBuilder &builder, const Plan &opposite,
                          const Plan &usual);

} // namespace halley
