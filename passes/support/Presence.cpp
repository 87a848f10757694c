#include "passes/support/Presence.h"

using namespace mlir;

namespace halley {

using enum TermKind;

static void addLimits(Term term, SmallVectorImpl<Term> &limits) {
  if (term->isSparseAccess() || term->is(Match))
    limits.push_back(term);
  if (ta::needsEveryOperand(term->presence()))
    for (Term operand : term->operands)
      addLimits(operand, limits);
}

SmallVector<Term> limitsOf(Term term) {
  SmallVector<Term> limits;
  addLimits(term, limits);
  return limits;
}

void addLimitingAccesses(Term term, SmallVectorImpl<Term> &accesses) {
  for (Term limit : limitsOf(term))
    if (limit->is(Access) && !llvm::is_contained(accesses, limit))
      accesses.push_back(limit);
}

Indices decidingIndices(Term term) {
  Indices deciding;
  walk(term, [&](Term inner) {
    if (inner->presence() == ta::Presence::Tested)
      deciding.insert_range(inner->free);
    if (inner->presence() == ta::Presence::Stored)
      deciding.insert_range(
          ArrayRef(inner->indices)
              .take_front(inner->format.getNumSparseLevels()));
  });
  return deciding;
}

Term eitherOf(Term lhs, Term rhs, TermPool &pool) {
  return lhs == rhs
             ? lhs
             : pool.join(ta::Operator::Pair, lhs, pool.cast(rhs, lhs->type));
}

Term skeletonOf(Term term, TermPool &pool) {
  if (term->isEverywhere || term->is(Match))
    return term->isEverywhere ? nullptr : term;
  auto sides = llvm::map_to_vector<2>(
      term->operands, [&](Term side) { return skeletonOf(side, pool); });
  switch (term->presence()) {
  case ta::Presence::Stored:
    return term;
  case ta::Presence::Everywhere:
    return nullptr;
  case ta::Presence::Intersection:
  case ta::Presence::Tested:
    llvm::erase(sides, nullptr);
    return sides.empty()       ? nullptr
           : sides.size() == 1 ? sides[0]
                               : pool.filtered(sides[0], sides[1]);
  case ta::Presence::Union:
    return sides[0] && sides[1] ? eitherOf(sides[0], sides[1], pool) : nullptr;
  case ta::Presence::Projected:
    auto used = llvm::filter_to_vector(term->indices, [&](Index index) {
      return sides[0] && sides[0]->free.contains(index);
    });
    return used.empty() ? sides[0]
                        : pool.reduce(ta::Operator::Any, used, sides[0]);
  }
}

SmallVector<ta::LevelKind> exactKindsFor(Term term, ArrayRef<Index> levels) {
  Indices deciding = decidingIndices(term);
  SmallVector<ta::LevelKind> kinds(levels.size(), ta::LevelKind::CU);
  for (size_t level = levels.size() - 1;
       level > 0 && !deciding.contains(levels[level]); --level)
    kinds[level] = ta::LevelKind::D;
  return kinds;
}

bool fillsDenseLevels(Term term, ta::TensorType format,
                      ArrayRef<Index> levels) {
  Indices deciding = decidingIndices(term);
  ArrayRef<Index> sparse = levels.take_front(format.getNumSparseLevels());
  return !sparse.empty() && llvm::all_of(levels, [&](Index index) {
    return !deciding.contains(index) || llvm::is_contained(sparse, index);
  });
}

Term storeTerm(OpBuilder &builder, Term term, StringAttr label,
               const Statement &user, TermPool &pool) {
  SmallVector<Index> levels(term->free.getArrayRef());
  SmallVector<ta::LevelKind> kinds;
  // An operand's own order and kinds may let the result share its arrays.
  for (Term access : accessesIn(term))
    if (access->isSparseAccess() &&
        std::ranges::is_permutation(access->indices, levels) &&
        fillsDenseLevels(term, access->format, access->indices)) {
      levels.assign(access->indices);
      kinds.assign(access->format.getLevels());
    }
  if (term->isEverywhere)
    kinds.assign(levels.size(), ta::LevelKind::D);
  if (kinds.size() < levels.size())
    kinds = exactKindsFor(term, levels);
  Value stored = emitStatement(
      builder,
      Statement::storing(term, levels,
                         levels.empty() ? term->type
                                        : user.temporaryType(term->type, kinds),
                         user.loc, label));
  return levels.empty() ? pool.scalar(stored)
                        : pool.access(label, stored, levels);
}

} // namespace halley
