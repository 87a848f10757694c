// Questions about a domain's formula, and about cursors.
#pragma once

#include "dialects/it/IT.h"

namespace halley::it {

/// From left to right, each once: one for each cursor of an it.for.
llvm::SmallVector<LevelOp> levelsOf(mlir::Value domain);

/// Whether every coordinate of `domain` is one of `other`.
bool isWithin(mlir::Value domain, mlir::Value other);

/// Whether an `Op` is anywhere in the formula.
template <typename Op> bool contains(mlir::Value domain) {
  mlir::Operation *op = domain.getDefiningOp();
  return isa<DomainType>(domain.getType()) &&
         (isa<Op>(op) || llvm::any_of(op->getOperands(), contains<Op>));
}

/// Whether `domain` has every coordinate, whatever levels it follows besides.
bool isWholeRange(mlir::Value domain);

/// Whether a point limits `domain` to one coordinate.
bool hasAtMostOne(mlir::Value domain);

/// Whether no level bounds the number of coordinates in `domain`.
bool isUnbounded(mlir::Value domain);

/// Takes the `it.when`s off the top of `domain`, and adds their conditions.
mlir::Value withoutConditions(mlir::Value domain,
                              llvm::SmallVectorImpl<mlir::Value> &conditions);

/// The cursor that `cursor` descends from; null for a root.
mlir::Value parentOf(mlir::Value cursor);

/// The tensor whose levels `cursor` walks.
mlir::Value tensorOf(mlir::Value cursor);

} // namespace halley::it
