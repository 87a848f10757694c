// What a kernel that assembles its result could do if that result's pattern
// were known, and what the pattern follows from.
#pragma once

#include "dialects/it/IT.h"
#include "dialects/rt/RT.h"

#include "llvm/ADT/SetVector.h"

namespace halley {

/// Whether it is in a loop, or in a function that a host may call again.
bool mayRepeat(it::KernelOp kernel);

struct ReusePlan {
  /// By the kernel's `reuse`. It is empty if that is missing.
  explicit ReusePlan(it::KernelOp kernel);

  /// The sparse operands.
  llvm::SetVector<mlir::Value> patterns;
  /// The tensors whose values, and the scalars, that the pattern or the tape
  /// depends on.
  llvm::SetVector<mlir::Value> values, numbers;

  bool repeats = false;
  rt::Refill refill = rt::Refill::None;
  /// Whether it is a merge that visits each entry of its operands once, if they
  /// all have the same.
  bool isEntrywise = false;

  /// The cursors and coordinates that the written value comes from. A row of
  /// the tape has one number for each.
  llvm::SetVector<mlir::Value> columns;
  /// The ops that compute that value from them, each after its operands.
  llvm::SetVector<mlir::Operation *> steps;
  /// With any padding, and 0 if there is no tape.
  int64_t rowLength = 0;

  /// Which column has the position of `cursor`.
  static mlir::Value columnOf(mlir::Value cursor);
};

} // namespace halley
