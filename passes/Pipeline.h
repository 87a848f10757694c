// From the ta dialect to the LLVM dialect.
#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/MLIRContext.h"

#include <memory>

namespace halley {

enum class Stage : uint8_t { TA, IT, Loops, Vectors, LLVM };

struct PipelineOptions {
  /// Otherwise the plain lowering: no fusion, sharing, vectors or threads.
  bool optimize = true;
  unsigned indexWidth = 32;
  unsigned vectorBytes = 32;
};

void registerDialects(mlir::DialectRegistry &registry);
std::unique_ptr<mlir::MLIRContext> makeContext();

/// Failure is a fault of the compiler's, never of the program's. With
/// HALLEY_VERIFY set in the environment, the verifier runs after every pass.
llvm::LogicalResult lower(mlir::ModuleOp module, Stage stage,
                          const PipelineOptions &options);

} // namespace halley
