// Which tensors are sure to be whole, and the ops that the others need.
#pragma once

#include "passes/support/Statement.h"

namespace halley {

class Layout {
public:
  bool isWhole(mlir::Value tensor) const;
  mlir::Value markWhole(mlir::Value tensor);

  /// It is gathered before any loops that do not change it.
  mlir::Value whole(mlir::OpBuilder &builder, mlir::Location loc,
                    mlir::Value tensor);
  /// Of all blocks together.
  mlir::Value size(mlir::OpBuilder &builder, mlir::Location loc,
                   mlir::Value tensor, unsigned level) const;

private:
  llvm::DenseSet<mlir::Value> wholes;
  /// By the tensor, and the op that the gathering precedes.
  llvm::DenseMap<std::pair<mlir::Value, mlir::Operation *>, mlir::Value>
      gathered;
};

/// For --explain: the name of a tensor, where the op that makes or reads it
/// tells.
llvm::StringRef nameOfTensor(mlir::Value tensor);

} // namespace halley
