// The backward pass. A value's *adjoint* is the objective's gradient by it, and
// has its type and its pattern.
#pragma once

#include "passes/gradient/Activity.h"
#include "passes/support/Statement.h"

#include "llvm/ADT/MapVector.h"

namespace halley {

/// What the steps of one backward pass share.
struct Backward {
  explicit Backward(ta::GradOp grad)
      : activity(grad), builder(grad.getContext()) {}

  /// Measured where the tensor is made, so that it need not be kept for that.
  llvm::ArrayRef<mlir::Value> sizesOf(mlir::Value tensor);
  /// For --explain: dA, for A.
  mlir::StringAttr labelFor(mlir::Value value);
  void refuse(mlir::Location loc, const llvm::Twine &cause);

  Activity activity;
  mlir::OpBuilder builder;
  /// The sum so far. A value that has none is missing.
  llvm::DenseMap<mlir::Value, mlir::Value> adjoints;
  bool hasFailed = false;

private:
  llvm::DenseMap<mlir::Value, llvm::SmallVector<mlir::Value>> sizes;
};

/// Emits the backward statements of one op.
class Step {
public:
  using Value = mlir::Value;

  Step(Backward &backward, mlir::Location loc)
      : backward(backward), builder(backward.builder), loc(loc) {}

  // Step.cpp: adjoints, and the terms that they are made of.

  /// Zeros, if it has none yet.
  Value adjointOf(Value value);
  /// `change` is an adjoint of `value` too.
  void addAdjoint(Value value, Value change);

  // Operations.cpp

  /// From the adjoints of its results to those of its operands.
  void reverse(mlir::Operation *op);

private:
  using IndexList = llvm::SmallVector<Index>;

  /// Part of an adjoint: `term`, at the indices that its levels have.
  struct Change {
    IndexList levels;
    Term term;
    int count = 1;
  };

  /// What is known where an adjoint reaches a term.
  struct Flow {
    /// Where the term has no entry, it means nothing.
    Term adjoint;
    /// The indices that are bound there.
    IndexList scope;
    /// Whether the term has an entry wherever `adjoint` does.
    bool isWithin = false;
    /// If not null, it reads the term's value from the forward pass's result.
    Term stored = nullptr;
  };

  // Step.cpp

  Index newIndex(Value size);
  /// By dimension, as are the indices that `at` and `make` take.
  IndexList indicesFor(Value tensor);
  Term at(Value tensor, llvm::ArrayRef<Index> indices);
  Value make(mlir::Type type, Value namesake, llvm::ArrayRef<Index> indices,
             Term root);
  Term store(Term term);
  /// The same, with 0 where it has no entry. Null unless that takes about as
  /// little room as one of its operands' dense levels do.
  Term storeDensely(Term term);
  Term coordinateOf(Value subscript);
  /// On scalars alone, it is computed at once.
  Term apply(ta::Operator op, Term lhs, Term rhs = nullptr);
  Term apply(ta::Operator op, Term lhs, double rhs) {
    return apply(op, lhs, pool.number(lhs->type, rhs));
  }
  Term sumOver(llvm::ArrayRef<Index> indices, Term term);
  Term slopeOf(const ta::Slope &slope, Term x, Term y, Term z);
  /// Has an entry just where `term` does, and reads as little as it can. Null
  /// for everywhere, which `within` also takes.
  Term presenceOf(Term term);
  Term within(Term term, Term presence);
  Term outside(Term term, Term presence);
  /// Notes that `term` lands in the adjoint of `value`, from every point of
  /// `scope`. There is a term of coordinates for each level.
  void send(Value value, llvm::ArrayRef<Term> coordinates, Term term,
            llvm::ArrayRef<Index> scope);
  void emitChange(Value value, const Change &change);
  void emitChanges();

  // Expressions.cpp

  bool isActive(Term term);
  void propagate(Term term, Flow flow);
  void throughLeaf(Term term, const Flow &flow);
  /// What a slope is to read for an operand of `term`.
  Term valueOfOperand(Term term, Term operand);
  void throughOperator(Term term, const Flow &flow);
  void throughLoneSides(Term join, const Flow &flow);
  void throughReduction(Term reduce, Flow flow);
  Term shareAmongTies(Term reduce, const Flow &flow);
  Term productOfOthers(Term reduce);
  void requireOneEach(Term reduce, Term adjoint);
  Term keptIfCheap(Term adjoint);

  // Operations.cpp

  /// As if `root` had given `result`.
  void reverseAs(Value result, llvm::ArrayRef<Index> indices, Term root);
  void reverseStatement(ta::ComputeOp op);
  void reverseScalar(mlir::Operation *op);
  Value entryOf(Value tensor, mlir::ValueRange coordinates);
  void reverseSet(ta::SetOp op);
  void reverseSetSlice(ta::SetSliceOp op);
  void reverseLiteral(ta::LiteralOp op);
  void reversePack(ta::PackOp op);
  void reverseUnpack(ta::UnpackOp op);
  void reverseAlong(ta::AlongOp op);

  // Solves.cpp

  struct Matrices;
  void reverseSolve(ta::FactoriseOp op);
  void reverseCholesky(ta::FactoriseOp op);

  Backward &backward;
  mlir::OpBuilder &builder;
  mlir::Location loc;
  TermPool pool;
  /// What the temporaries are named after.
  Value subject;
  int indexCount = 0;
  llvm::MapVector<Value, llvm::SmallVector<Change, 1>> changes;
  llvm::DenseMap<Term, bool> activeTerms;
  llvm::DenseMap<Term, Term> denseCopies;
};

} // namespace halley
