// Chooses how each statement runs: the grouping of its products, the order of
// its loops, and the subexpressions to compute first. Every choice is correct,
// because an operand that the loops cannot follow is searched, so Search.cpp
// weighs only cost. For a product of two CSR matrices it arrives at Gustavson's
// algorithm:
//
//   ta.compute "C" for (i, j) { ta.reduce add for (k) { A[i, k] * B[k, j] } }
//   =>  ta.nest "C" combiner add for (i, k, j) { A[i, k] * B[k, j] }
#include "passes/Passes.h"
#include "passes/plan/Direction.h"
#include "passes/plan/Search.h"
#include "passes/plan/Services.h"
#include "passes/support/Explain.h"
#include "passes/support/Timed.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_PLANSTATEMENTS
#include "passes/Passes.h.inc"

namespace {

/// Emits a plan's temporaries, and then its nest.
class PlanEmitter {
public:
  /// The copies of a pinned plan are not hoisted, as they may never be needed.
  PlanEmitter(OpBuilder &builder, TermPool &pool, const Statement &original,
              bool isPinned)
      : builder(builder), pool(pool), original(original), isPinned(isPinned) {}

  Value emit(Statement statement) {
    statement.root = pool.rewrite(statement.root, [&](Term term) {
      return term->temporary ? accessTo(term) : term;
    });
    statement.isPlanned = true;
    statement.isHoistable &= !isPinned;
    return emitStatement(builder, statement);
  }

private:
  Term accessTo(Term planned);

  OpBuilder &builder;
  TermPool &pool;
  const Statement &original;
  bool isPinned;
  DenseMap<const Temporary *, Term> emitted;
  unsigned count = 0;
};

} // namespace

Term PlanEmitter::accessTo(Term planned) {
  if (Term known = emitted.lookup(planned->temporary))
    return known;
  Term source = planned->temporary->source;
  Statement statement = planned->temporary->plan.statement;
  bool isCopy = source->is(TermKind::Access);
  statement.label = builder.getStringAttr(
      isCopy ? source->label.getValue() + "'"
             : original.label.getValue() + "#" + Twine(++count));
  explain(statement.loc, "{0}[{1:$[, ]}]: a {2}", statement.label,
          llvm::iterator_range(llvm::map_to_vector(statement.levels, nameOf)),
          isCopy                         ? "copy in the order of the loops"
          : statement.format().isDense() ? "dense temporary"
                                         : "sparse temporary");
  TermNode access = *planned;
  access.temporary = nullptr;
  access.label = statement.label;
  access.value = emit(statement);
  return emitted[planned->temporary] = pool.make(access);
}

/// Runs the `other` plan if `condition` holds.
static Value emitEither(OpBuilder &builder, TermPool &pool,
                        const Statement &statement, const Plan &usual,
                        const Plan &other, Value condition) {
  auto emit = [&](const Plan &plan, bool isPinned) {
    return PlanEmitter(builder, pool, statement, isPinned).emit(plan.statement);
  };
  return emitChoice(
      builder, statement, condition,
      [&] { return emit(other, /*isPinned=*/true); },
      [&] { return emit(usual, /*isPinned=*/false); });
}

namespace {
struct PlanStatements : impl::PlanStatementsBase<PlanStatements> {
  using PlanStatementsBase::PlanStatementsBase;

  void runOnOperation() override {
    TimedOps timed(getOperation());
    rewriteStatements<ta::ComputeOp>(
        getOperation(),
        [&](OpBuilder &builder, Statement &statement, TermPool &pool) {
          // A benchmark must pay for each copy each time.
          bool mayHoist =
              optimize && !timed.contains(&*builder.getInsertionPoint());
          return plan(builder, statement, pool, mayHoist);
        });
  }

  Value plan(OpBuilder &builder, const Statement &statement, TermPool &pool,
             bool mayHoist) {
    Search search(builder.getBlock(), statement, pool, optimize, mayHoist);
    Plan best = search.plan(statement);
    best.statement.isHoistable = mayHoist && isConversion(best.statement) &&
                                 isSafeToSpeculate(best.statement);
    if (optimize && hasDirection(statement)) {
      Statement turned = statement;
      turned.direction = best.statement.foldsLoops() ? ta::Direction::Pull
                                                     : ta::Direction::Push;
      if (Plan opposite = search.plan(turned); mayBeCheaper(opposite, best)) {
        bool pushes = best.statement.foldsLoops();
        explain(statement.loc,
                "{0}: {1}, or {2} if the numbers of entries favour that at run "
                "time",
                statement.label, pushes ? "pushes" : "pulls",
                pushes ? "pulls" : "pushes");
        return emitEither(builder, pool, statement, best, opposite,
                          emitIsCheaper(builder, opposite, best));
      }
    }
    Shape shape(statement);
    for (Doubt doubt : allDoubts) {
      Term cause = findCause(doubt, best.statement, shape);
      if (!cause || (!optimize && doubt != Doubt::WholeProduct))
        continue;
      Search again(builder.getBlock(), statement, pool, optimize, mayHoist);
      again.shun(doubt);
      Plan other = again.plan(statement);
      if (findCause(doubt, other.statement, shape))
        continue;
      explain(statement.loc, "{0}: {1}", statement.name(), describe(doubt));
      return emitEither(
          builder, pool, statement, best, other,
          emitIsJustified(builder, doubt, cause, statement, pool));
    }
    return PlanEmitter(builder, pool, statement, /*isPinned=*/false)
        .emit(best.statement);
  }
};
} // namespace
} // namespace halley
