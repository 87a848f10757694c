#include "passes/tree/Broadcast.h"

#include "dialects/ta/Levels.h"
#include "passes/support/Presence.h"

using namespace mlir;

namespace halley {

/// A dense level beneath one compressed level and above another is stored only
/// where there is an entry, so it does not count.
static bool storesInFull(ta::TensorType format, ArrayRef<Value> subscripts,
                         Index index) {
  auto costsItsSize = [](ta::LevelKind kind) {
    return ta::traitsOf(kind).costsItsSize;
  };
  size_t leading = format.getLevels().take_while(costsItsSize).size();
  return llvm::is_contained(subscripts.take_front(leading), index) ||
         llvm::is_contained(subscripts.drop_front(format.getNumSparseLevels()),
                            index);
}

bool isPaidFor(Index index, const Statement &statement) {
  if (statement.format() &&
      storesInFull(statement.format(), statement.levels, index))
    return true;
  // A dense operand pays for one walk, not for one in each fibre of the result.
  bool isWalkedPerFibre = llvm::is_contained(statement.levels, index) &&
                          index != statement.loops.front();
  return llvm::any_of(accessesIn(statement.root), [&](Term access) {
    return !(access->isEverywhere && isWalkedPerFibre) &&
           storesInFull(access->format, access->indices, index);
  });
}

/// The unbound indices of `term`, as an access that limits it stores them.
/// Empty if no such access has them all.
static SmallVector<Index> drivenOrderOf(Term term, const Scope &scope) {
  auto unboundIn = [&](Term inner) {
    return llvm::filter_to_vector(
        inner->free, [&](Index index) { return !scope.coordinateOf(index); });
  };
  SmallVector<Term> limits;
  addLimitingAccesses(term, limits);
  for (Term access : limits)
    if (SmallVector<Index> order = unboundIn(access);
        order.size() == unboundIn(term).size())
      return order;
  return {};
}

SmallVector<Term> broadcastTerms(Term term, Index index, const Scope &scope,
                                 TermPool &pool) {
  if (term->isEverywhere || scope.entryOf(term))
    return {};
  if (!term->free.contains(index) && !term->hasReduction)
    if (SmallVector<Index> order = drivenOrderOf(term, scope); !order.empty())
      return {pool.reduce(ta::Operator::Any, order, term)};
  SmallVector<Term> terms;
  for (Term operand : term->operands)
    terms.append(broadcastTerms(operand, index, scope, pool));
  return terms;
}

} // namespace halley
