// From the ta dialect to the LLVM dialect.
#pragma once

#include "passes/support/Stages.h"

#include "mlir/Pass/PassManager.h"

#include <memory>

namespace halley {

struct PipelineOptions {
  /// Otherwise the plain lowering: no fusion, sharing, vectors or threads.
  bool optimize = true;
  /// Whether the code will be linked with this machine's vector math library.
  bool hasVectorMath = false;
};

void registerDialects(mlir::DialectRegistry &registry);
std::unique_ptr<mlir::MLIRContext> makeContext();

/// Adds the passes that take a module from one stage to a later one. Their
/// failure is a fault of the compiler's, never of the program's.
void addStages(mlir::OpPassManager &pm, Stage from, Stage to,
               const PipelineOptions &options);

} // namespace halley
