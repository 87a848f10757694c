// Questions about a domain's formula, and about cursors.
#pragma once

#include "dialects/it/IT.h"

namespace halley::it {

/// From left to right, each once: one for each cursor of an it.for.
llvm::SmallVector<LevelOp> levelsOf(mlir::Value domain);

/// Whether every coordinate of `domain` is one of `other`.
bool isWithin(mlir::Value domain, mlir::Value other);

/// Whether an it.range is anywhere in the formula.
bool hasRange(mlir::Value domain);

/// Whether `domain` has every coordinate, whatever levels it follows besides.
bool isWholeRange(mlir::Value domain);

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
