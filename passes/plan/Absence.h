// When a value can stand for a missing entry, so that a temporary may be dense.
#pragma once

#include "passes/support/Term.h"

namespace halley {

/// What `term` cannot tell from no entry in one of its operands, if its own
/// user cannot tell `absence`. Null if it can tell every value.
mlir::TypedAttr absenceIn(Term term, unsigned which, mlir::TypedAttr absence);

} // namespace halley
