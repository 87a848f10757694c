// The type of a tensor or scalar that a host assigns without declaring it.
#pragma once

#include "frontend/Frontend.h"

namespace halley::frontend {

/// The type that suits the target of the last statement of the one function in
/// `source`, however it is declared there. Its elements have the type of the
/// right side, and it is sparse if sparse operands limit that. Null after an
/// error, which is written to `diagnostics`.
mlir::Type inferTarget(const Source &source, mlir::MLIRContext &context,
                       llvm::raw_ostream &diagnostics);

} // namespace halley::frontend
