// Spares a scatter the union with a target that is known to have no entry. A
// scatter into a new tensor then costs only its sort.
//
//   A[i, j] = 0;  A[p[e], q[e]] += v[e]
//   =>  A = ta.empty;  A[i, j] = sum of v[e] where i == p[e] and j == q[e]
#include "passes/Passes.h"
#include "passes/support/Statement.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_DROPEMPTY
#include "passes/Passes.h.inc"

static Term withoutEmptyTarget(Term term, TermPool &pool) {
  if (!term->is(TermKind::Join) || !term->rhs()->hasMatch ||
      !term->lhs()->isSparseAccess() ||
      !term->lhs()->value.getDefiningOp<ta::EmptyOp>())
    return term;
  if (!term->isZeroFilled || term->op == ta::Operator::Add)
    return term->rhs();
  return pool.meet(term->op, pool.number(term->type, 0), term->rhs(),
                   term->type);
}

static Value dropEmpty(OpBuilder &builder, Statement &statement,
                       TermPool &pool) {
  ta::TensorType format = statement.format();
  if (Term kept = withoutCast(statement.root);
      format && !format.isDense() && !statement.into &&
      kept->is(TermKind::Nonzero) && kept->operand()->isZero())
    return ta::EmptyOp::create(
        builder, statement.loc, format,
        byDimension<Value>(format,
                           llvm::map_to_vector(statement.levels, sizeOf)));
  Term root = withoutEmptyTarget(statement.root, pool);
  if (std::exchange(statement.root, root) == root)
    return {};
  return emitStatement(builder, statement);
}

namespace {
struct DropEmpty : impl::DropEmptyBase<DropEmpty> {
  void runOnOperation() override {
    rewriteStatements<ta::ComputeOp>(getOperation(), dropEmpty);
  }
};
} // namespace
} // namespace halley
