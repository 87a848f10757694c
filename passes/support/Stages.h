// The forms that a module takes on its way down, and the ops that each may
// have.
#pragma once

#include "mlir/IR/Operation.h"

namespace halley {

enum class Stage : uint8_t {
  /// What the frontend makes: ta.compute, and calls.
  TA,
  /// Each statement is a ta.nest, a ta.convert or a ta.contract.
  Planned,
  /// Each nest is an it.kernel.
  Trees,
  /// Tensors are retained and released.
  Owned,
  /// Each kernel is an rt.kernel of scf loops.
  Loops,
  Vectors,
  LLVM
};

/// As flags spell them, in the order of the stages.
inline constexpr llvm::StringRef stageNames[] = {
    "ta", "planned", "trees", "owned", "loops", "vectors", "llvm"};

/// Reports an error at `op` unless `name` is a stage's.
llvm::FailureOr<Stage> parseStage(mlir::Operation *op, llvm::StringRef name);

/// The first stage that may have the latest of the ops in `root`.
Stage stageOf(mlir::Operation *root);

/// Reports an error at the first op in `root` that `stage` may not have.
llvm::LogicalResult verifyStage(mlir::Operation *root, Stage stage);

} // namespace halley
