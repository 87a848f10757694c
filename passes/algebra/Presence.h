// What decides where a term has entries.
#pragma once

#include "passes/algebra/Term.h"

namespace halley {

/// Adds the sparse accesses that must have an entry for `term` to have one.
void addLimitingAccesses(Term term, llvm::SmallVectorImpl<Term> &accesses);

/// The indices that decide whether `term` has an entry.
Indices decidingIndices(Term term);

/// Kinds of level that store exactly the entries of `term` over `levels`:
/// compressed, but dense beneath the last index that decides.
llvm::SmallVector<ta::LevelKind> exactKindsFor(Term term,
                                               llvm::ArrayRef<Index> levels);

} // namespace halley
