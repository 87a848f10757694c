#include "passes/plan/Orders.h"

#include "passes/plan/Depths.h"

#include <set>

using namespace mlir;

namespace halley {

/// Up to here all orders are tried; beyond, first guesses are improved.
static constexpr size_t maxExhaustive = 4;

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
/// A sparse one that skips an index would be walked again for each coordinate.
static bool isPlainWalk(const Statement &statement) {
  Depths depths = depthsOf(statement.levels);
  return !statement.root->hasReduction && !statement.root->hasMatch &&
         llvm::all_of(accessesIn(statement.root), [&](Term access) {
           ArrayRef<Index> own = access->free.getArrayRef();
           if (access->isSparseAccess())
             return own == ArrayRef(statement.levels).take_front(own.size());
           return llvm::equal(inLoopOrder(access->free, depths), own);
         });
}

namespace {

struct Explorer {
  void offer(ArrayRef<Index> order);
  void tryEveryOrder();
  void climb();

  OrderAttempt attempt;
  function_ref<bool()> hasBudget;
  /// How many of the first indices stay in their places.
  size_t fixed;
  SmallVector<Index> leader;
  std::set<SmallVector<const void *>> tried;
};

} // namespace

void Explorer::offer(ArrayRef<Index> order) {
  auto key = llvm::map_to_vector(order, [](Index index) -> const void * {
    return index.getAsOpaquePointer();
  });
  if (tried.insert(key).second && attempt(order))
    leader.assign(order);
}

void Explorer::tryEveryOrder() {
  SmallVector<Index> start = leader;
  auto places = llvm::to_vector(llvm::seq(start.size()));
  while (hasBudget() &&
         std::next_permutation(places.begin() + fixed, places.end()))
    offer(llvm::map_to_vector(places, [&](size_t n) { return start[n]; }));
}

/// Moves one index at a time for as long as that helps.
void Explorer::climb() {
  for (SmallVector<Index> before; std::exchange(before, leader) != leader;)
    for (size_t from : llvm::seq(fixed, leader.size()))
      for (size_t to : llvm::seq(fixed, leader.size())) {
        if (!hasBudget())
          return;
        SmallVector<Index> order = leader;
        order.erase(order.begin() + from);
        order.insert(order.begin() + to, leader[from]);
        offer(order);
      }
}

void exploreOrders(const Statement &statement, ArrayRef<Index> reduced,
                   OrderAttempt attempt, function_ref<bool()> hasBudget) {
  ArrayRef<Index> levels = statement.levels;
  ArrayRef<Index> fixed = levels.take_front(statement.levelsFollowed());
  Explorer explorer{attempt, hasBudget, fixed.size()};
  for (ArrayRef<Index> guess : firstGuesses(statement, reduced, fixed))
    explorer.offer(guess);
  if (isPlainWalk(statement))
    return;
  if (explorer.leader.size() - fixed.size() <= maxExhaustive)
    explorer.tryEveryOrder();
  else
    explorer.climb();
}

} // namespace halley
