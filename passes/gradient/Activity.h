// Which values a gradient goes through.
#pragma once

#include "passes/support/Term.h"

namespace halley {

/// Whether a small change in that operand's value may change the term's.
bool passesGradient(Term term, unsigned operand);

/// A value is *active* if it follows from the inputs of a ta.grad, and the
/// objective follows from it, both by way of reals.
class Activity {
public:
  explicit Activity(ta::GradOp grad);

  bool has(mlir::Value value) const { return active.contains(value); }
  /// The active values from outside `op` that its regions pass a gradient to.
  llvm::SmallVector<mlir::Value> capturedBy(mlir::Operation *op) const;

private:
  struct Edge {
    mlir::Value from, to;
    mlir::Operation *through;
  };

  void addEdges(mlir::Operation *op);
  llvm::DenseSet<mlir::Value> reachable(mlir::ValueRange starts,
                                        bool isForward) const;

  std::vector<Edge> edges;
  llvm::SmallVector<mlir::Operation *> stores;
  llvm::DenseSet<mlir::Value> active;
};

} // namespace halley
