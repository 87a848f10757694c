// From a statement's expression to the loops of its index tree.
#pragma once

#include "passes/support/Statement.h"

namespace halley {

/// Builds a statement's nest in the order that it was given. Any order is
/// right: an access that the loops cannot follow is searched instead. Each term
/// is evaluated in the outermost loop that binds its indices.
void emitNest(mlir::OpBuilder &builder, const Statement &statement,
              TermPool &pool);

} // namespace halley
