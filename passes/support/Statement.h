// A ta.compute or a ta.nest as a value, and the ways there and back.
#pragma once

#include "passes/support/Term.h"

namespace halley {

/// What output-domain inference found; see ta.compute.
struct Sharing {
  /// The tensor whose arrays are shared, if any.
  mlir::Value source;
  unsigned levels = 0;
  bool sharesLeaves = false;
  llvm::SmallVector<mlir::Value, 1> unlessZero;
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
  /// Whether it is a ta.nest.
  bool isPlanned = false;
  bool isHoistable = false;
  bool isGrouped = false;

  /// One that stores `term`, with a loop for each of its `levels`, and 0 where
  /// it has no entry.
  static Statement storing(Term term, llvm::ArrayRef<Index> levels,
                           mlir::Type type, mlir::Location loc,
                           mlir::StringAttr label);

  /// What --explain calls the result.
  llvm::StringRef name() const { return ta::resultNameOf(label); }
  /// Null if the result is a scalar.
  ta::TensorType format() const { return mlir::dyn_cast<ta::TensorType>(type); }
  bool isDense() const { return format() && format().isDense(); }
  /// Whether the result has a value at every point, as a scalar does too.
  bool storesEveryPoint() const { return !format() || format().isDense(); }
  /// The type of a temporary, whose indices are as wide as the statement's.
  ta::TensorType temporaryType(mlir::Type element,
                               llvm::ArrayRef<ta::LevelKind> kinds) const;
  /// How many of the result's levels the loops must walk first, as they are
  /// shared.
  size_t levelsFollowed() const;
  /// Whether some loop is over an index that the combiner folds.
  bool foldsLoops() const;
  /// Whether each entry's position is known before any is computed.
  bool knowsPositions() const;
  /// A value of the root that would change the result as no entry does, if any.
  mlir::TypedAttr valueOfAbsence() const;
};

Statement readStatement(ta::StatementOp op, TermPool &pool);

mlir::Value emitStatement(mlir::OpBuilder &builder, const Statement &statement);

/// The result of `statement`, by the `first` way if `condition` holds at run
/// time. Both ways emit through `builder`.
mlir::Value emitChoice(mlir::OpBuilder &builder, const Statement &statement,
                       mlir::Value condition,
                       llvm::function_ref<mlir::Value()> first,
                       llvm::function_ref<mlir::Value()> second);

/// A Scalar term's number, as a value of the term's type.
mlir::Value emitScalar(mlir::OpBuilder &builder, mlir::Location loc,
                       Term scalar);

/// The ops of one kind in `root`, in order, so that a pass may replace them.
template <typename Op> llvm::SmallVector<Op> opsIn(mlir::Operation *root) {
  llvm::SmallVector<Op> ops;
  root->walk([&](Op op) { ops.push_back(op); });
  return ops;
}

/// Reads each `Op`, and replaces it by what `rewrite` gives, unless that is
/// null. The builder stands just before the op.
template <typename Op>
void rewriteStatements(
    mlir::Operation *root,
    llvm::function_ref<mlir::Value(mlir::OpBuilder &, Statement &, TermPool &)>
        rewrite) {
  for (Op op : opsIn<Op>(root)) {
    TermPool pool;
    Statement statement = readStatement(op, pool);
    mlir::IRRewriter rewriter(op);
    if (mlir::Value replacement = rewrite(rewriter, statement, pool))
      rewriter.replaceOp(op, replacement);
  }
}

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
