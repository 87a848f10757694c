// Choosing the levels that drive a loop.
#pragma once

#include "passes/tree/Scope.h"

namespace halley {

/// A domain for `index` outside which `term` has no entry, or nothing at all
/// unless `guard` holds.
mlir::Value emitDomain(mlir::OpBuilder &builder, mlir::Location loc,
                       Scope &scope, Term term, Index index,
                       mlir::Value guard = {});

} // namespace halley
