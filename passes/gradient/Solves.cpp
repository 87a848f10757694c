// The backward steps of `solve` and `cholesky`. A' is A's transpose.
#include "passes/gradient/Step.h"

using namespace mlir;

namespace halley {

using ta::Operator;

/// Notation for matrices and vectors that have one batch and one element type.
struct Step::Matrices {
  Matrices(Step &step, Value matrix, Value result)
      : step(step), batch(step.indicesFor(matrix)),
        model(cast<ta::TensorType>(result.getType())) {
    column = batch.pop_back_val();
    row = batch.pop_back_val();
  }

  /// A vector's second index is null.
  IndexList place(Index i, Index j) const {
    IndexList indices = batch;
    indices.append({i, j});
    llvm::erase(indices, nullptr);
    return indices;
  }

  Term at(Value tensor, Index i, Index j) const {
    return step.pool.cast(step.at(tensor, place(i, j)), model.getElementType());
  }

  Term product(Index over, Term a, Term b) const {
    return step.sumOver(over ? ArrayRef(over) : ArrayRef<Index>(),
                        step.apply(Operator::Mul, a, b));
  }

  Value make(Index i, Index j, Term root,
             ta::LevelKind last = ta::LevelKind::D) const {
    IndexList indices = place(i, j);
    SmallVector<ta::LevelKind> kinds(indices.size(), ta::LevelKind::D);
    kinds.back() = last;
    return step.make(
        ta::TensorType::inOrder(root->type, kinds, model.getIndexWidth()),
        step.subject, indices, root);
  }

  ValueRange factorise(ta::Factorisation kind, ValueRange tensors) const {
    return ta::FactoriseOp::create(step.builder, step.loc, kind, tensors)
        .getFactors();
  }

  Value solve(Value a, Value b) const {
    return factorise(ta::Factorisation::Solve, {a, b})[0];
  }

  Index twinOf(Index index) const { return step.newIndex(sizeOf(index)); }

  /// Of a square matrix.
  Value transposed(Value a) const {
    Index other = twinOf(column);
    bool isDense = formatOf(a).isDense();
    return make(column, other, at(a, other, column),
                isDense ? ta::LevelKind::D : ta::LevelKind::CU);
  }

  void send(Value tensor, Index i, Index j, Term adjoint) const {
    IndexList indices = place(i, j);
    Term entry = step.at(tensor, indices);
    step.propagate(entry, {step.pool.cast(adjoint, entry->type), indices});
  }

  Step &step;
  IndexList batch;
  Index row, column;
  ta::TensorType model;
};

/// For A X = B: dB solves A' dB = dX, and dA = -dB X'. A dense A may be tall,
/// so that goes by A = Q R, and dA gains (B - A X) Y', where A' A Y = dX.
void Step::reverseSolve(ta::FactoriseOp op) {
  Value a = op.getTensors()[0], b = op.getTensors()[1], x = op.getResult(0);
  Matrices m(*this, a, x);
  Index i = m.row, j = m.column;
  Index side =
      m.model.getRank() == m.batch.size() + 2 ? indicesFor(x).back() : Index();
  Value adjoint, w, r;
  if (!formatOf(a).isDense()) {
    adjoint = m.solve(m.transposed(a), adjointOf(x));
  } else {
    ValueRange factors =
        m.factorise(ta::Factorisation::Qr, m.make(i, j, m.at(a, i, j)));
    r = factors[1];
    w = m.solve(m.transposed(r), adjointOf(x));
    adjoint =
        m.make(i, side, m.product(j, m.at(factors[0], i, j), m.at(w, j, side)));
  }
  m.send(b, i, side, m.at(adjoint, i, side));
  if (!backward.activity.has(a))
    return;
  m.send(a, i, j,
         apply(Operator::Mul,
               m.product(side, m.at(adjoint, i, side), m.at(x, j, side)), -1));
  if (!r)
    return;
  Term isTall =
      apply(Operator::Gt, pool.scalar(sizeOf(i)), pool.scalar(sizeOf(j)));
  Term misfit = apply(Operator::Sub, m.at(b, i, side),
                      m.product(j, m.at(a, i, j), m.at(x, j, side)));
  Value residual = m.make(i, side, pool.filtered(misfit, pool.nonzero(isTall)));
  m.send(
      a, i, j,
      m.product(side, m.at(residual, i, side), m.at(m.solve(r, w), j, side)));
}

/// For A = L L', where `lower` keeps a lower triangle and half its diagonal:
/// dA = lower(S + S'), where L' S L = lower(L' dL).
void Step::reverseCholesky(ta::FactoriseOp op) {
  Value a = op.getTensors()[0], factor = op.getResult(0);
  Matrices m(*this, a, factor);
  Index i = m.row, j = m.column, k = m.twinOf(j);
  auto lower = [&](Term term) {
    auto holds = [&](Operator test) {
      return pool.meet(test, coordinateOf(i), coordinateOf(j), term->type);
    };
    return apply(Operator::Mul, term,
                 apply(Operator::Add, holds(Operator::Gt),
                       apply(Operator::Mul, holds(Operator::Eq), 0.5)));
  };
  Value upper = m.transposed(factor);
  Value product = m.make(
      i, j, m.product(k, m.at(factor, k, i), m.at(adjointOf(factor), k, j)));
  Value half = m.solve(upper, m.make(i, j, lower(m.at(product, i, j))));
  Value s = m.solve(upper, m.transposed(half));
  m.send(a, i, j, lower(apply(Operator::Add, m.at(s, i, j), m.at(s, j, i))));
}

} // namespace halley
