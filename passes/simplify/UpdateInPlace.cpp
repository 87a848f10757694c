#include "passes/Passes.h"
#include "passes/algebra/Statement.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_UPDATEINPLACE
#include "passes/Passes.h.inc"

using enum TermKind;
using ta::Operator;

/// Whether `term` is a tensor that lies in memory as the result does.
static bool isOldValue(Term term, const Statement &statement) {
  term = withoutCast(term);
  return term->is(Access) && term->format == statement.format() &&
         term->indices == statement.levels;
}

/// `dense op e` changes `dense` only at the entries of `e`.
static bool makeUpdate(Statement &statement, TermPool &pool) {
  Term join = withoutCast(statement.root);
  if (!statement.isDense() ||
      statement.loops.size() != statement.levels.size() || !join->is(Join))
    return false;
  bool subtracts = join->op == Operator::Sub;
  if (join->isZeroFilled && !subtracts && join->op != Operator::Add)
    return false;
  Term old = join->lhs(), change = join->rhs();
  if (!isOldValue(old, statement) && ta::foldsFromIdentity(join->op))
    std::swap(old, change);
  // Beside a change at every point, writing a new tensor costs no more.
  if (!isOldValue(old, statement) || change->isEverywhere)
    return false;
  statement.into = withoutCast(old)->value;
  statement.combiner = subtracts ? Operator::Add : join->op;
  statement.root =
      subtracts ? pool.product(pool.number(change->type, -1), change) : change;
  return true;
}

namespace {
struct UpdateInPlace : impl::UpdateInPlaceBase<UpdateInPlace> {
  void runOnOperation() override {
    rewriteStatements(
        getOperation(),
        [](OpBuilder &builder, Statement &statement, TermPool &pool) -> Value {
          if (statement.combiner || !makeUpdate(statement, pool))
            return {};
          return emitStatement(builder, statement);
        });
  }
};
} // namespace
} // namespace halley
