#include "passes/Explain.h"
#include "passes/Passes.h"
#include "passes/plan/Search.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_PLANSTATEMENTS
#include "passes/Passes.h.inc"

namespace {

/// Emits a plan's temporaries, and then its nest.
class PlanEmitter {
public:
  PlanEmitter(OpBuilder &builder, TermPool &pool, const Statement &original)
      : builder(builder), pool(pool), original(original) {}

  Value emit(Statement statement) {
    statement.root = pool.rewrite(statement.root, [&](Term term) {
      return term->temporary ? accessTo(term) : term;
    });
    statement.direction.reset();
    return emitStatement(builder, statement);
  }

private:
  Term accessTo(Term planned);

  OpBuilder &builder;
  TermPool &pool;
  const Statement &original;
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
  // No name in a program has these characters.
  statement.label = builder.getStringAttr(
      isCopy ? source->label.getValue() + "'"
             : original.label.getValue() + "#" + Twine(++count));
  explain(statement.loc, "{0}[{1:$[, ]}]: a {2}", statement.label,
          llvm::iterator_range(llvm::map_to_vector(statement.levels, nameOf)),
          isCopy ? "copy in the order of the loops"
          : statement.format().isDense() ? "dense temporary"
                                         : "sparse temporary");
  TermNode access = *planned;
  access.temporary = nullptr;
  access.label = statement.label;
  access.value = emit(statement);
  return emitted[planned->temporary] = pool.make(access);
}

namespace {
struct PlanStatements : impl::PlanStatementsBase<PlanStatements> {
  using PlanStatementsBase::PlanStatementsBase;

  void runOnOperation() override {
    for (ta::ComputeOp op : statementsIn(getOperation())) {
      TermPool pool;
      Statement statement = readStatement(op, pool);
      if (statement.foldsLoops())
        continue;
      Search search(op, statement, pool, optimize);
      IRRewriter rewriter(op);
      rewriter.replaceOp(op, PlanEmitter(rewriter, pool, statement)
                                 .emit(search.plan(statement).statement));
    }
  }
};
} // namespace
} // namespace halley
