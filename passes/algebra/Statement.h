// A ta.compute as a value, and the ways there and back.
#pragma once

#include "passes/algebra/Term.h"

namespace halley {

/// What output-domain inference found; see ta.compute.
struct Sharing {
  /// The tensor whose arrays are shared, if any.
  mlir::Value source;
  unsigned levels = 0;
  bool sharesLeaves = false;
  llvm::SmallVector<mlir::Value, 1> unlessZero;

  /// How many of the result's levels the loops must walk as the source's.
  size_t levelsFollowed(size_t rank) const {
    return sharesLeaves ? rank : levels;
  }
};

struct Statement {
  mlir::Location loc;
  mlir::StringAttr label;
  mlir::Type type;
  mlir::TypedAttr fill;
  /// From the outermost, once planned.
  llvm::SmallVector<Index> loops;
  /// The index of each level of the result.
  llvm::SmallVector<Index> levels;
  Term root = nullptr;
  std::optional<ta::Direction> direction;
  std::optional<ta::Operator> combiner;
  mlir::Value into;
  Sharing sharing;
  bool isHoistable = false;

  /// Null if the result is a scalar.
  ta::TensorType format() const { return mlir::dyn_cast<ta::TensorType>(type); }
  bool isDense() const { return format() && format().isDense(); }
  /// Whether the result has a value at every point, as a scalar does too.
  bool storesEveryPoint() const { return !format() || format().isDense(); }
  /// Whether some loop is over an index that the combiner folds.
  bool foldsLoops() const;
  /// Whether each entry's position is known before any is computed.
  bool knowsPositions() const;
  /// A value of the root that would change the result as no entry does, if any.
  mlir::TypedAttr valueOfAbsence() const;
};

Statement readStatement(ta::ComputeOp op, TermPool &pool);

ta::ComputeOp emitStatement(mlir::OpBuilder &builder,
                            const Statement &statement);

/// A Scalar term's number, as a value of the term's type.
mlir::Value emitScalar(mlir::OpBuilder &builder, mlir::Location loc,
                       Term scalar);

/// The statements in `root`, in order, so that a pass may replace them.
llvm::SmallVector<ta::ComputeOp> statementsIn(mlir::Operation *root);

/// Gives what is to replace a statement, or null to keep it. The builder stands
/// just before the statement.
using StatementRewrite =
    llvm::function_ref<mlir::Value(mlir::OpBuilder &, Statement &, TermPool &)>;
void rewriteStatements(mlir::Operation *root, StatementRewrite rewrite);

/// Puts what is listed by level into the order of the dimensions.
template <typename Item>
llvm::SmallVector<Item> byDimension(ta::TensorType format,
                                    llvm::ArrayRef<Item> byLevel) {
  llvm::SmallVector<Item> items(byLevel.size());
  for (auto [dimension, item] : llvm::zip(format.getDimensions(), byLevel))
    items[dimension] = item;
  return items;
}

} // namespace halley
