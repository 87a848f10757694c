// Lets ARGMAX and ARGMIN over a contracted index be pushed, as a product is.
// They carry a value and a coordinate, so they could otherwise only be pulled,
// and that would try every pair of a row and a column.
//
//   W[i, j] = ARGMAX(A[i, k] .* B[k, j])
//   =>  M[i, j] = MAX(A[i, k] .* B[k, j])
//       W[i, j] = MIN(select(k, A[i, k] .* B[k, j] == M[i, j]))
#include "passes/Passes.h"
#include "passes/support/Explain.h"
#include "passes/support/Presence.h"

#include "llvm/ADT/SetOperations.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_SPLITARGREDUCTIONS
#include "passes/Passes.h.inc"

using enum TermKind;
using ta::Operator;

/// Whether no one sparse operand, inside or around `reduce`, has all the
/// indices that decide where it has entries.
static bool joinsOperands(Term reduce, SmallVector<Term> limits,
                          TermPool &pool) {
  Indices deciding = decidingIndices(reduce);
  deciding.remove_if(
      [&](Index index) { return !reduce->free.contains(index); });
  addLimitingAccesses(reduce, limits);
  return skeletonOf(reduce, pool) && deciding.size() > 1 &&
         reduce->free.size() <= ta::TensorType::maxRank &&
         llvm::none_of(limits, [&](Term access) {
           return llvm::set_is_subset(deciding, access->free);
         });
}

/// A sum or a library function may round differently in another kernel.
static bool isRepeatable(Term term) {
  return !term->is(Reduce, Operator::Add) &&
         ta::traitsOf(term->op).libraryOp.empty() &&
         llvm::all_of(term->operands, isRepeatable);
}

static Term split(OpBuilder &builder, Term reduce, const Statement &statement,
                  TermPool &pool) {
  Term body = reduce->operand();
  StringAttr label =
      builder.getStringAttr(statement.label.getValue() + "#best");
  explain(statement.loc,
          "{0}: the extreme values, which are found before their coordinates",
          label);
  Operator extreme =
      reduce->op == Operator::Argmax ? Operator::Max : Operator::Min;
  Term best = storeTerm(builder, pool.reduce(extreme, reduce->indices, body),
                        label, statement, pool);
  if (!isRepeatable(body))
    return pool.filtered(reduce, best);
  Term coordinate = pool.make(
      {.kind = Coordinate, .type = reduce->type, .indices = reduce->indices});
  return pool.reduce(Operator::Min, reduce->indices,
                     pool.filtered(coordinate, pool.attains(body, best)));
}

static Value splitArgReductions(OpBuilder &builder, Statement &statement,
                                TermPool &pool) {
  SmallVector<Term> limits;
  addLimitingAccesses(statement.root, limits);
  Term root = pool.rewrite(statement.root, [&](Term term) {
    return term->is(Reduce) && ta::traitsOf(term->op).givesCoordinate &&
                   joinsOperands(term, limits, pool)
               ? split(builder, term, statement, pool)
               : term;
  });
  if (std::exchange(statement.root, root) == root)
    return {};
  return emitStatement(builder, statement);
}

namespace {
struct SplitArgReductions : impl::SplitArgReductionsBase<SplitArgReductions> {
  void runOnOperation() override {
    rewriteStatements<ta::ComputeOp>(getOperation(), splitArgReductions);
  }
};
} // namespace
} // namespace halley
