// Lets ARGMAX and ARGMIN over a contracted index be pushed, as a product is.
// They carry a value and a coordinate, so they could otherwise only be pulled,
// and that would try every pair of a row and a column. Along a long dense row,
// the same split lets them run on vectors.
//
//   W[i, j] = ARGMAX(A[i, k] .* B[k, j])
//   =>  M[i, j] = MAX(A[i, k] .* B[k, j])
//       W[i, j] = MIN(select(k, A[i, k] .* B[k, j] == M[i, j]))
#include "passes/Passes.h"
#include "passes/support/Explain.h"
#include "passes/support/Presence.h"
#include "passes/support/Target.h"

#include "llvm/ADT/SetOperations.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_SPLITARGREDUCTIONS
#include "passes/Passes.h.inc"

using enum TermKind;
using ta::Operator;

static bool isArgReduction(Term term) {
  return term->is(Reduce) && ta::traitsOf(term->op).givesCoordinate;
}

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

/// Whether it is cheap to read twice, and in order.
static bool runsAlongRows(Term reduce) {
  Term body = reduce->operand();
  Index along = reduce->indices.front();
  bool isCheap =
      body->isEverywhere && !body->hasSparseAccess && !body->hasReduction;
  walk(body, [&](Term term) {
    isCheap &=
        !ta::traitsOf(term->op).isCostly && !term->is(Gather) &&
        !term->is(Random) &&
        (!term->is(Access) ||
         !llvm::is_contained(ArrayRef(term->indices).drop_back(), along));
  });
  return isCheap && isRepeatable(body) &&
         llvm::any_of(accessesIn(body), [&](Term access) {
           return haveSameIndices(access, body) &&
                  llvm::all_of(access->indices, ta::isBoundIndex);
         });
}

static Term split(OpBuilder &builder, Term reduce, const Statement &statement,
                  TermPool &pool) {
  Term body = reduce->operand();
  StringAttr label =
      builder.getStringAttr(statement.label.getValue() + "#best");
  explain(statement.loc,
          "{0}: the extreme values, which are found before their coordinates",
          label);
  Operator extreme = extremeOf(reduce);
  Term best = pool.reduce(extreme, reduce->indices, body);
  // No entry attains a missing extreme, whatever stands for that.
  if ((runsAlongRows(reduce) || best->free.empty()) && !best->isEverywhere)
    best = pool.full(best, pool.constant(ta::identityOf(extreme, body->type)));
  best = storeTerm(builder, best, label, statement, pool);
  if (!isRepeatable(body))
    return pool.filtered(reduce, best);
  Term coordinate = pool.coordinate(reduce->indices.front());
  Term first = pool.reduce(Operator::Min, reduce->indices,
                           pool.filtered(coordinate, pool.attains(body, best)));
  if (!first->free.empty())
    return first;
  // Threads share a scalar only if its default is the identity.
  Term none = pool.constant(ta::identityOf(Operator::Min, first->type));
  first =
      storeTerm(builder, pool.full(first, none),
                builder.getStringAttr(statement.label.getValue() + "#first"),
                statement, pool);
  return pool.filtered(
      first, pool.nonzero(pool.meet(Operator::Ne, first, none, first->type)));
}

static Value splitArgReductions(OpBuilder &builder, Statement &statement,
                                TermPool &pool) {
  auto emitSplitting = [&](function_ref<bool(Term)> isWanted) {
    Statement changed = statement;
    changed.root = pool.rewrite(statement.root, [&](Term term) {
      return isArgReduction(term) && isWanted(term)
                 ? split(builder, term, statement, pool)
                 : term;
    });
    return changed.root == statement.root ? Value()
                                          : emitStatement(builder, changed);
  };
  // One loop that carries the best so far would leave a GPU one thread.
  if (TargetDescription::of(builder.getBlock()->getParentOp()).hasGpu &&
      !statement.format())
    return emitSplitting([](Term term) {
      return term->free.empty() && isRepeatable(term->operand());
    });
  SmallVector<Term> limits;
  addLimitingAccesses(statement.root, limits);
  if (statement.root->hasSparseAccess)
    return emitSplitting(
        [&](Term term) { return joinsOperands(term, limits, pool); });

  constexpr int64_t longRow = 128;
  Term dense = nullptr;
  walk(statement.root, [&](Term term) {
    if (isArgReduction(term) && runsAlongRows(term) &&
        knownSizeOf(term->indices.front()).value_or(longRow) >= longRow)
      dense = term;
  });
  if (!dense)
    return {};
  Value isLong = builder.createOrFold<arith::CmpIOp>(
      statement.loc, arith::CmpIPredicate::sge, sizeOf(dense->indices.front()),
      arith::ConstantIndexOp::create(builder, statement.loc, longRow));
  return emitChoice(
      builder, statement, isLong,
      [&] { return emitSplitting([&](Term term) { return term == dense; }); },
      [&] { return emitStatement(builder, statement); });
}

namespace {
struct SplitArgReductions : impl::SplitArgReductionsBase<SplitArgReductions> {
  void runOnOperation() override {
    rewriteStatements<ta::ComputeOp>(getOperation(), splitArgReductions);
  }
};
} // namespace
} // namespace halley
