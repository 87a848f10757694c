// The arithmetic of entries that may be absent.
#pragma once

#include "passes/tree/Scope.h"

namespace halley {

/// The entry's value, or `otherwise` where it is absent.
mlir::Value valueOr(mlir::OpBuilder &builder, mlir::Location loc,
                    const Entry &entry, mlir::TypedAttr otherwise);

/// Evaluates one term that is not a reduction. `scope` binds its indices, and
/// has its operands' entries.
Entry emitEntry(mlir::OpBuilder &builder, mlir::Location loc, Scope &scope,
                Term term, llvm::ArrayRef<Entry> operands);

} // namespace halley
