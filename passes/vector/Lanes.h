// How the values inside a loop differ from one iteration to the next.
#pragma once

#include "passes/support/Flow.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace halley {

enum class Variation : uint8_t {
  /// The same in all iterations.
  Uniform,
  /// A whole number that grows by 1 with each iteration.
  Consecutive,
  Varying
};

/// Whether the user's result grows by 1 when this operand does, and the others
/// stay.
bool shifts(mlir::OpOperand &use);

struct Lanes {
  /// Fails if several iterations of `loop` cannot run as the lanes of vectors:
  /// all must take the same branches, and store side by side.
  static std::optional<Lanes> analyze(mlir::scf::ForOp loop);

  Variation of(mlir::Value value) const { return variations.lookup(value); }
  bool isUniform(mlir::Value value) const {
    return of(value) == Variation::Uniform;
  }

  llvm::DenseMap<mlir::Value, Variation> variations;
  /// How each value that the loop carries is folded.
  llvm::DenseMap<mlir::Value, mlir::vector::CombiningKind> folds;
  bool hasInnerLoop = false;
  bool hasGather = false;
  /// Has an op that has no vector instruction, and so is a call.
  bool hasCall = false;
  int64_t widestBytes = 4;
};

} // namespace halley
