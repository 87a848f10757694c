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
/// A hint decides between plans of like growth, but cannot force a worse one.
static constexpr double againstHint = 30;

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
  else if (optimizes && isConversion(statement) && !statement.isTimed &&
           outermostLoopWithout(source->value, op))
    found.cost *= hoistedShare;
  return &temporaries.emplace(key, Temporary{source, found}).first->second;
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

Plan Search::chooseTemporaries(const Statement &nest, bool mayStageRoot) {
  llvm::SmallSetVector<Term, 4> candidates;
  Choices choices;
  Plan best = evaluate(nest, choices, mayStageRoot, candidates);
  if (llvm::any_of(candidates, [](Term term) { return term->is(Reduce); }) &&
      improve(best, evaluate(nest, {.stagesReductions = true}, mayStageRoot,
                             candidates)))
    choices.stagesReductions = true;
  // Toggling one part can bring the parts inside it to light.
  for (size_t next = 0; next < candidates.size() && hasBudget(); ++next) {
    choices.toggled.push_back(candidates[next]);
    if (!improve(best, evaluate(nest, choices, mayStageRoot, candidates)))
      choices.toggled.pop_back();
  }
  return best;
}

//===-- Loop orders -------------------------------------------------------===//

/// Whether entries can be folded by `reduction` as they reach the result.
static bool canFoldInResult(const Statement &statement,
                            ta::Operator reduction) {
  return !statement.into || (statement.combiner == reduction &&
                             statement.valueOfAbsence());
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
static SmallVector<SmallVector<Index>>
firstGuesses(const Statement &statement, ArrayRef<Index> reduced,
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

void Search::searchOrders(const Problem &problem, Plan &best) {
  const Statement &statement = problem.statement;
  ArrayRef<Index> fixed =
      ArrayRef(statement.levels)
          .take_front(statement.sharing.levelsFollowed(statement.levels.size()));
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

  SmallVector<Index> start = leader;
  auto places = llvm::to_vector(llvm::seq(start.size()));
  if (start.size() - fixed.size() <= maxExhaustive) {
    while (hasBudget() &&
           std::next_permutation(places.begin() + fixed.size(), places.end()))
      attempt(llvm::map_to_vector(places, [&](size_t n) { return start[n]; }));
  } else {
    ArrayRef<size_t> movable = ArrayRef(places).drop_front(fixed.size());
    for (bool improved = true; std::exchange(improved, false);)
      for (size_t from : movable)
        for (size_t to : movable) {
          SmallVector<Index> order = leader;
          order.erase(order.begin() + from);
          order.insert(order.begin() + to, leader[from]);
          improved |= hasBudget() && attempt(order);
        }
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

Plan Search::plan(Statement statement, bool mayStageRoot) {
  absorbDefault(statement);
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
