// The compiler's types and places, as the runtime numbers them.
#pragma once

#include "dialects/ta/TA.h"
#include "runtime/Abi.h"

namespace halley {

/// Marks the functions of the LLVM dialect that are to run on a GPU.
inline constexpr llvm::StringLiteral deviceSection = "gpu";

runtime::Element runtimeElementOf(mlir::Type type);
runtime::TensorType runtimeTypeOf(ta::TensorType type);
HalleySite siteOf(mlir::Location loc);

/// The symbol of the HalleyFunction that is compiled from a `def`.
std::string entrySymbolOf(llvm::StringRef functionName);

} // namespace halley
