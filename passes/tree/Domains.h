// Choosing the levels that drive a loop.
#pragma once

#include "passes/tree/Scope.h"

namespace halley {

/// For some terms, an i1: whether there is an entry at any point in the scope.
using Probes = llvm::SmallDenseMap<Term, mlir::Value>;

/// For some matches, the one coordinate that they allow.
using Solutions = llvm::SmallDenseMap<Term, Entry>;

/// A domain for `index` outside which `term` has no entry, or nothing at all
/// unless `guard` holds.
mlir::Value emitDomain(mlir::OpBuilder &builder, mlir::Location loc,
                       Scope &scope, Term term, Index index, mlir::Value guard,
                       const Solutions &solutions,
                       const Probes &probes = Probes());

} // namespace halley
