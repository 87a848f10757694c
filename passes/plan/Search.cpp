#include "passes/plan/Search.h"

#include "passes/plan/Cost.h"
#include "passes/sharing/OutputDomain.h"

#include <limits>
#include <set>

using namespace mlir;

namespace halley {

using enum TermKind;

/// Up to here all orders are tried; beyond, first guesses are improved.
static constexpr size_t maxExhaustive = 4;
/// What a copy costs, relatively, once it is hoisted out of a loop.
static constexpr double hoistedShare = 1.0 / 50;
/// A hint is obeyed unless that would walk all the points of a sparse matrix.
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
  Plan found = plan(statement, !isWholeRoot);
  found.statement.sharing = {};
  if (statement.format().isDense())
    found.cost += shape.volume(statement.levels);
  bool isHoistable = optimizes && isConversion(statement) &&
                     !statement.isTimed &&
                     outermostLoopWithout(source->value, op);
  if (isHoistable)
    found.cost *= hoistedShare;
  return &temporaries.emplace(key, Temporary{source, found, isHoistable})
              .first->second;
}

Plan Search::evaluate(Statement nest, const Choices &choices, bool mayStageRoot,
                      llvm::SmallSetVector<Term, 4> &candidates) {
  auto planner = [&](Statement temporary, bool isWholeRoot) {
    return planTemporary(std::move(temporary), isWholeRoot);
  };
  Stager stager(pool, shape, planner, choices);
  nest.root = stager.stage(nest, mayStageRoot);
  budget -= static_cast<int64_t>(stager.termsVisited);
  candidates.insert_range(stager.candidates);
  double cost = costOfNest(nest, shape, optimizes);
  for (Term access : accessesIn(nest.root))
    if (access->temporary)
      cost += access->temporary->plan.cost;
  return {std::move(nest), cost};
}

/// Toggles each part in turn, which can bring the parts inside it to light.
Plan Search::refine(const Statement &nest, Choices choices, bool mayStageRoot) {
  llvm::SmallSetVector<Term, 4> candidates;
  Plan best = evaluate(nest, choices, mayStageRoot, candidates);
  for (size_t next = 0; next < candidates.size() && hasBudget(); ++next) {
    choices.toggled.push_back(candidates[next]);
    if (!improve(best, evaluate(nest, choices, mayStageRoot, candidates)))
      choices.toggled.pop_back();
  }
  return best;
}

Plan Search::chooseTemporaries(const Statement &nest, bool mayStageRoot) {
  Plan best = refine(nest, {}, mayStageRoot);
  // With several reductions, no single one may be worth staging alone.
  unsigned reductions = 0;
  walk(nest.root, [&](Term term) {
    reductions += term->is(Reduce) && term->hasSparseAccess;
  });
  if (reductions > (hasBudget() ? 1U : 0U))
    improve(best, refine(nest, {.stagesReductions = true}, mayStageRoot));
  return best;
}

//===-- Loop orders -------------------------------------------------------===//

/// Whether entries can be folded by `reduction` as they reach the result.
static bool canFoldInResult(const Statement &statement,
                            ta::Operator reduction) {
  return !statement.into ||
         (statement.combiner == reduction && statement.valueOfAbsence());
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

  Depths depths;
  for (Index index : order)
    depths.try_emplace(index, depths.size() + 1);
  nest.root = contraction.nest(order.drop_front(loops.size()), depths);
  Plan found = chooseTemporaries(nest, problem.mayStageRoot);
  if (nest.direction && !contraction.indices().empty() &&
      pushes != (nest.direction == ta::Direction::Push))
    found.cost *= againstHint;
  return improve(best, std::move(found));
}

/// The result's order, and the order in which the operands join their indices.
static SmallVector<SmallVector<Index>> firstGuesses(const Statement &statement,
                                                    ArrayRef<Index> reduced,
                                                    ArrayRef<Index> fixed) {
  Indices all(llvm::from_range, statement.levels);
  all.insert_range(reduced);
  SmallVector<Term> accesses = accessesIn(statement.root);
  std::ranges::stable_partition(accesses, &TermNode::isSparseAccess);
  SmallVector<SmallVector<Index>> guesses;
  for (ArrayRef<Index> start : {ArrayRef(statement.levels), fixed}) {
    Indices order(llvm::from_range, start);
    for (Term access : accesses)
      for (Index index : access->free)
        if (all.contains(index))
          order.insert(index);
    order.insert_range(all);
    guesses.emplace_back(order.getArrayRef());
  }
  return guesses;
}

/// Whether every operand lies in the result's order, which no other can beat.
static bool isPlainWalk(const Statement &statement) {
  Depths depths;
  for (Index index : statement.levels)
    depths.try_emplace(index, depths.size() + 1);
  return !statement.root->hasReduction &&
         llvm::all_of(accessesIn(statement.root), [&](Term access) {
           return llvm::equal(inLoopOrder(access->free, depths), access->free);
         });
}

void Search::tryEveryOrder(SmallVector<Index> start, size_t fixed,
                           Attempt attempt) const {
  auto places = llvm::to_vector(llvm::seq(start.size()));
  while (hasBudget() &&
         std::next_permutation(places.begin() + fixed, places.end()))
    attempt(llvm::map_to_vector(places, [&](size_t n) { return start[n]; }));
}

/// Moves one index at a time for as long as that helps.
void Search::climb(SmallVector<Index> leader, size_t fixed,
                   Attempt attempt) const {
  for (bool improved = true; std::exchange(improved, false);)
    for (size_t from : llvm::seq(fixed, leader.size()))
      for (size_t to : llvm::seq(fixed, leader.size())) {
        SmallVector<Index> order = leader;
        order.erase(order.begin() + from);
        order.insert(order.begin() + to, leader[from]);
        if (hasBudget() && attempt(order)) {
          leader = order;
          improved = true;
        }
      }
}

void Search::searchOrders(const Problem &problem, Plan &best) {
  const Statement &statement = problem.statement;
  ArrayRef<Index> fixed = ArrayRef(statement.levels)
                              .take_front(statement.sharing.levelsFollowed(
                                  statement.levels.size()));
  Plan local = noPlan(statement);
  SmallVector<Index> leader;
  std::set<SmallVector<const void *>> tried;
  auto attempt = [&](const SmallVector<Index> &order) {
    auto key = llvm::map_to_vector(order, [](Index index) -> const void * {
      return index.getAsOpaquePointer();
    });
    if (!tried.insert(key).second || !tryOrder(problem, order, local))
      return false;
    leader = order;
    return true;
  };
  for (const SmallVector<Index> &guess :
       firstGuesses(statement, problem.contraction.indices(), fixed))
    attempt(guess);

  if (!isPlainWalk(statement)) {
    if (leader.size() - fixed.size() <= maxExhaustive)
      tryEveryOrder(leader, fixed.size(), attempt);
    else
      climb(leader, fixed.size(), attempt);
  }
  improve(best, std::move(local));
}

//===-- Groupings ---------------------------------------------------------===//

/// A default for missing entries is the fill of a result that stores them all.
static void absorbDefault(Statement &statement) {
  Term root = statement.root;
  bool storesAll = !statement.format() || statement.format().isDense();
  if (root->is(Full) && root->rhs()->constant && storesAll && !statement.into &&
      statement.levels.size() == statement.loops.size()) {
    statement.fill = root->rhs()->constant;
    statement.root = root->lhs();
  }
}

/// Any one of some entries, converted, is any one of them converted. This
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

Plan Search::plan(Statement statement, bool mayStageRoot) {
  absorbDefault(statement);
  statement.root = sinkCast(statement.root, pool);
  // Staging the whole root serves to reorder a sparse result, or to finish a
  // reduction that cannot fold straight into the tensor being updated.
  mayStageRoot &= optimizes && statement.format() &&
                  (statement.into ||
                   (statement.levels.size() > 1 && !statement.sharing.source &&
                    !statement.format().isDense()));
  Plan best = noPlan(statement);
  Contraction written = Contraction::asWritten(statement.root, pool);
  searchOrders({statement, written, mayStageRoot}, best);
  bool isAbsenceZero =
      statement.valueOfAbsence() == ta::numberAttr(statement.root->type, 0);
  Contraction regrouped =
      Contraction::regrouped(statement.root, isAbsenceZero, pool);
  if (optimizes && regrouped != written)
    searchOrders({statement, regrouped, mayStageRoot}, best);
  return best;
}

} // namespace halley
