// What decides where a term has entries.
#pragma once

#include "passes/support/Statement.h"

namespace halley {

/// The sparse accesses and the matches that must have an entry for `term` to
/// have one.
llvm::SmallVector<Term> limitsOf(Term term);
/// Adds those of them that are accesses, each once.
void addLimitingAccesses(Term term, llvm::SmallVectorImpl<Term> &accesses);

/// The indices that decide whether `term` has an entry.
Indices decidingIndices(Term term);

/// Has an entry where either has one, with a value that means nothing.
Term eitherOf(Term lhs, Term rhs, TermPool &pool);

/// Has an entry wherever `term` does, and is made of its sparse accesses and
/// matches alone. Null if they do not limit it.
Term skeletonOf(Term term, TermPool &pool);

/// Kinds of level that store exactly the entries of `term` over `levels`:
/// compressed, but dense beneath the last index that decides.
llvm::SmallVector<ta::LevelKind> exactKindsFor(Term term,
                                               llvm::ArrayRef<Index> levels);

/// Whether a sparse `format` would store exactly the entries of `term`, as any
/// dense levels at its end are full.
bool fillsDenseLevels(Term term, ta::TensorType format,
                      llvm::ArrayRef<Index> levels);

/// Emits a statement beside `user` that stores exactly the entries of `term`,
/// and gives what reads its result.
Term storeTerm(mlir::OpBuilder &builder, Term term, mlir::StringAttr label,
               const Statement &user, TermPool &pool);

} // namespace halley
