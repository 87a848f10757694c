// Spares a union the merge with a tensor that is known to have no entry. That
// is how a scatter into a new tensor comes to cost only its sort.
//
//   A[i, j] = 0;  B[i, j] = A[i, j] + e
//   =>  A = ta.empty;  B[i, j] = e
#include "passes/Passes.h"
#include "passes/support/Statement.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_DROPEMPTY
#include "passes/Passes.h.inc"

static bool hasNoEntry(Term term) {
  if (term->isSparseAccess())
    return static_cast<bool>(term->value.getDefiningOp<ta::EmptyOp>());
  if (term->is(TermKind::Nonzero) && term->operand()->isZero())
    return true;
  return ta::needsEveryOperand(term->presence()) &&
         llvm::any_of(term->operands, hasNoEntry);
}

static Term withoutEmptySide(Term term, TermPool &pool) {
  if (!term->is(TermKind::Join) || !hasNoEntry(term->lhs()))
    return term;
  if (!term->isZeroFilled || term->op == ta::Operator::Add)
    return term->rhs();
  return pool.meet(term->op, pool.number(term->type, 0), term->rhs(),
                   term->type);
}

static Value dropEmpty(OpBuilder &builder, Statement &statement,
                       TermPool &pool) {
  Term root = pool.rewrite(
      statement.root, [&](Term term) { return withoutEmptySide(term, pool); });
  ta::TensorType format = statement.format();
  if (format && format.getNumSparseLevels() == format.getRank() &&
      !statement.into && hasNoEntry(root))
    return ta::EmptyOp::create(
        builder, statement.loc, format,
        byDimension<Value>(format,
                           llvm::map_to_vector(statement.levels, sizeOf)));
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
