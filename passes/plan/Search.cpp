#include "passes/plan/Search.h"

#include "passes/plan/Cost.h"
#include "passes/plan/Orders.h"
#include "passes/plan/Services.h"
#include "passes/sharing/OutputDomain.h"
#include "passes/support/Flow.h"

#include <limits>

using namespace mlir;

namespace halley {

using enum TermKind;

/// What a copy costs, relatively, once it is hoisted out of a loop.
static constexpr double hoistedShare = 1.0 / 50;
/// A hint is obeyed, and a doubt heeded, unless that would walk all the points
/// of a sparse matrix.
static constexpr double againstHint = 1e4;

/// Ties go to the earlier plan, which is closer to what was written.
static bool improve(Plan &best, Plan other) {
  if (best.statement.root && other.cost >= 0.99 * best.cost)
    return false;
  best = std::move(other);
  return true;
}

static Plan noPlan(const Statement &statement) {
  return {{.loc = statement.loc}, std::numeric_limits<double>::infinity()};
}

//===-- Temporaries -------------------------------------------------------===//

const Temporary *Search::planTemporary(Statement statement, bool isWholeRoot) {
  SmallVector<const void *> key = {statement.root,
                                   statement.type.getAsOpaquePointer(),
                                   statement.fill.getAsOpaquePointer(),
                                   isWholeRoot ? statement.root : nullptr};
  for (Index index : statement.levels)
    key.push_back(index.getAsOpaquePointer());
  if (auto known = temporaries.find(key); known != temporaries.end())
    return &known->second;

  Term source = statement.root;
  if (optimizes)
    statement.sharing = inferOutputDomain(statement).sharing;
  // Its user keeps half of the budget, to try orders that do without it.
  int64_t kept = budget / 2;
  budget -= kept;
  Plan found = plan(statement, !isWholeRoot);
  budget += kept;
  found.statement.sharing = {};
  if (statement.format().isDense())
    found.cost += shape.volume(statement.levels);
  bool isHoistable = mayHoist && isConversion(statement) &&
                     outermostLoopWithout(source->value, block);
  found.statement.isHoistable = isHoistable;
  if (isHoistable)
    found.cost *= hoistedShare;
  return &temporaries.emplace(key, Temporary{source, found}).first->second;
}

Plan Search::evaluate(Statement nest, const Choices &choices, bool maySpillRoot,
                      llvm::SmallSetVector<Term, 4> &candidates) {
  auto planner = [&](Statement temporary, bool isWholeRoot) {
    return planTemporary(std::move(temporary), isWholeRoot);
  };
  Spiller spiller(pool, shape, planner, choices);
  nest.root = spiller.spill(nest, maySpillRoot);
  budget -= static_cast<int64_t>(spiller.termsVisited);
  candidates.insert_range(spiller.candidates);
  double cost = costOfNest(nest, shape, target, optimizes);
  for (Term access : accessesIn(nest.root))
    if (access->temporary)
      cost += access->temporary->plan.cost;
  if (shunned && findCause(*shunned, nest, shape))
    cost *= againstHint;
  return {std::move(nest), cost};
}

/// Tries the other choice for each candidate in turn, and keeps it if that is
/// cheaper. Computing one in place can reveal further candidates inside it.
Plan Search::refine(const Statement &nest, Choices choices, bool maySpillRoot) {
  llvm::SmallSetVector<Term, 4> candidates;
  Plan best = evaluate(nest, choices, maySpillRoot, candidates);
  // Dense operands go first, so that no subexpression is stored just for a copy
  // within it.
  auto sorted = candidates.takeVector();
  std::ranges::stable_partition(
      sorted, [](Term term) { return term->is(Access) && term->isEverywhere; });
  candidates.insert_range(sorted);
  for (size_t next = 0; next < candidates.size() && hasBudget(); ++next) {
    choices.toggled.push_back(candidates[next]);
    if (!improve(best, evaluate(nest, choices, maySpillRoot, candidates)))
      choices.toggled.pop_back();
  }
  return best;
}

Plan Search::chooseTemporaries(const Statement &nest, bool maySpillRoot) {
  Plan best = refine(nest, {}, maySpillRoot);
  // With several reductions, no single one may be worth spilling alone.
  unsigned reductions = 0;
  walk(nest.root, [&](Term term) {
    reductions += term->is(Reduce) && term->hasSparseAccess;
  });
  if (reductions > (hasBudget() ? 1U : 0U))
    improve(best, refine(nest, {.spillsReductions = true}, maySpillRoot));
  return best;
}

//===-- Loop orders -------------------------------------------------------===//

/// Whether entries can be folded by `reduction` as they reach the result. The
/// values of a tensor that is updated cannot be widened for a long sum.
static bool canFoldInResult(const Statement &statement,
                            ta::Operator reduction) {
  return !statement.into || (statement.combiner == reduction &&
                             statement.root->type == statement.fill.getType() &&
                             ta::neutralOf(reduction, statement.root->type) &&
                             ta::totalTypeOf(reduction, statement.root->type) ==
                                 statement.root->type);
}

/// Reductions outside the last of the result's loops become loops themselves.
bool Search::tryOrder(const Problem &problem, ArrayRef<Index> order,
                      Plan &best) {
  const Contraction &contraction = problem.contraction;
  Statement nest = problem.statement;
  ArrayRef<Index> loops = order;
  while (!loops.empty() && !llvm::is_contained(nest.levels, loops.back()))
    loops = loops.drop_back();
  nest.loops.assign(loops);
  bool pushes = nest.foldsLoops();
  if (pushes && !canFoldInResult(nest, contraction.reduction()))
    return false;
  if (pushes)
    nest.combiner = contraction.reduction();

  nest.root = contraction.nest(order.drop_front(loops.size()), depthsOf(order));
  // A dense temporary in the result's own order would be the result over again.
  bool isResultAgain =
      nest.isDense() && !nest.into && nest.loops == nest.levels;
  Plan found = chooseTemporaries(nest, problem.maySpillRoot && !isResultAgain);
  if (nest.direction && !contraction.indices().empty() &&
      pushes != (nest.direction == ta::Direction::Push))
    found.cost *= againstHint;
  return improve(best, std::move(found));
}

void Search::searchOrders(const Problem &problem, Plan &best) {
  Plan local = noPlan(problem.statement);
  // The runtime's conversions have no loops to order.
  bool hasLoops = !optimizes || !isConversion(problem.statement);
  exploreOrders(
      problem.statement, problem.contraction.indices(),
      [&](ArrayRef<Index> order) { return tryOrder(problem, order, local); },
      [&] { return hasLoops && hasBudget(); });
  improve(best, std::move(local));
}

//===-- Groupings ---------------------------------------------------------===//

/// `full(a, 5)` into a dense result is just `a`, into a result that is filled
/// with 5.
static void absorbDefault(Statement &statement) {
  Term root = statement.root;
  if (root->is(Full) && root->rhs()->constant && statement.storesEveryPoint() &&
      !statement.into && statement.levels.size() == statement.loops.size()) {
    statement.fill = root->rhs()->constant;
    statement.root = root->lhs();
  }
}

/// `any` commutes with a cast, so the cast can move inside the reduction. That
/// brings the reduction to the root, where it can be folded into the result.
static Term sinkCast(Term root, TermPool &pool) {
  if (!root->is(Map, ta::Operator::Cast) ||
      !withoutFilters(root->operand())->is(Reduce, ta::Operator::Any))
    return root;
  Term inner = root->operand();
  if (std::optional<unsigned> passed = passedOperand(inner))
    return pool.filtered(
        sinkCast(pool.withOperands(root, inner->operands[*passed]), pool),
        inner->operands[1 - *passed]);
  return pool.reduce(inner->op, inner->indices,
                     pool.withOperands(root, inner->operand()));
}

bool Search::wouldVectorizeTransposed(const Statement &dense) const {
  auto isSparse = [&](Index index) { return shape.isSparse(index); };
  return isSparse(dense.levels.back()) && !llvm::all_of(dense.levels, isSparse);
}

Plan Search::plan(Statement statement, bool maySpillRoot) {
  absorbDefault(statement);
  statement.root = sinkCast(statement.root, pool);
  // Spilling the whole root serves to reorder a result, or to finish a
  // reduction that cannot fold straight into the tensor being updated.
  maySpillRoot &=
      optimizes && statement.format() &&
      (statement.into ||
       (statement.levels.size() > 1 && !statement.sharing.source &&
        (!statement.isDense() || wouldVectorizeTransposed(statement))));
  Plan best = noPlan(statement);
  Contraction written = Contraction::asWritten(statement.root, pool);
  searchOrders({statement, written, maySpillRoot}, best);
  bool isAbsenceZero =
      statement.valueOfAbsence() == ta::numberAttr(statement.root->type, 0);
  Contraction regrouped =
      Contraction::regrouped(statement.root, isAbsenceZero, pool);
  if (optimizes && !statement.isGrouped && regrouped != written)
    searchOrders({statement, regrouped, maySpillRoot}, best);
  return best;
}

} // namespace halley
