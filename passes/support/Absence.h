// When a value can stand for a missing entry, so that a temporary may be dense.
#pragma once

#include "passes/support/Term.h"

namespace halley {

/// What `term` cannot tell from no entry in one of its operands, if its own
/// user cannot tell `absence`. Null if it can tell every value.
mlir::TypedAttr absenceIn(Term term, unsigned which, mlir::TypedAttr absence);

/// `term` with each operand changed, given its `absenceIn`. Meanwhile `limits`
/// also has the other side of a meet, without which the operand is not used.
Term mapOperands(Term term, mlir::TypedAttr absence,
                 llvm::SmallVectorImpl<Term> &limits, TermPool &pool,
                 llvm::function_ref<Term(Term, mlir::TypedAttr)> change);

} // namespace halley
