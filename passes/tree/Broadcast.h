// A loop that repeats a sparse term at every coordinate of a huge dimension
// should first see that there is something to repeat.
#pragma once

#include "passes/support/Statement.h"
#include "passes/tree/Scope.h"

namespace halley {

/// Whether some dense level makes the statement cost as much as walking every
/// coordinate of `index` anyway.
bool isPaidFor(Index index, const Statement &statement);

/// The subexpressions of `term` that lack `index` and that `scope` has yet to
/// evaluate, each in an `any` reduction that one of its own accesses can drive.
llvm::SmallVector<Term> broadcastTerms(Term term, Index index,
                                       const Scope &scope, TermPool &pool);

} // namespace halley
