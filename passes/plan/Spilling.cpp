#include "passes/plan/Spilling.h"

#include "passes/sharing/OutputDomain.h"
#include "passes/support/Absence.h"
#include "passes/support/Presence.h"

#include "llvm/ADT/SetOperations.h"

using namespace mlir;

namespace halley {

using enum TermKind;
using ta::LevelKind;

/// A dense temporary may be this much larger than its entries.
static constexpr double maxPadding = 16;

bool isDenseMask(Term term) {
  return term->is(Nonzero) && !term->isRare && !term->hasSparseAccess &&
         !term->hasReduction;
}

/// A format that stores exactly the entries of `source`.
ta::TensorType Spiller::sparseFormatFor(Term source, ArrayRef<Index> levels) {
  // A dense level would have the loops beneath it visit every point.
  if (Shape::isRare(withoutFilters(source)))
    return user->temporaryType(
        source->type, SmallVector<LevelKind>(levels.size(), LevelKind::CU));
  // An operand's own kinds may let the temporary share its arrays.
  for (Term access : accessesIn(source))
    if (ArrayRef(access->indices) == levels &&
        access->format.getNumSparseLevels() == levels.size())
      return user->temporaryType(source->type, access->format.getLevels());
  SmallVector<LevelKind> kinds = exactKindsFor(source, levels);
  Index first = levels.front();
  // With a compressed first level, it-feed can make a product in strips.
  bool mayBeFed =
      source->hasReduction && source != user->root && depths.lookup(first) == 1;
  if (!mayBeFed && llvm::count(kinds, LevelKind::CU) > 1 &&
      shape.isWalkable(first) &&
      shape.size(first) <= maxPadding * shape.entries(source, first))
    kinds.front() = LevelKind::D;
  return user->temporaryType(source->type, kinds);
}

/// BLAS may do it, but not under a mask.
static bool isDenseProduct(Term term) {
  return term->is(Reduce, ta::Operator::Add) && !term->hasSparseAccess &&
         term->free.size() > 1;
}

/// The masks and sparse operands around `term` that have no other indices.
/// Entries that they will pass over need not be computed.
SmallVector<Term> Spiller::filtersFor(Term term) const {
  SmallVector<Term> filters, own;
  if (term->isEverywhere || term->is(Access))
    return filters;
  addLimitingAccesses(term, own);
  for (Term limit : limits)
    if (limit->is(Nonzero) && !limit->hasReduction && term->is(Reduce))
      filters.push_back(limit);
    else
      addLimitingAccesses(limit, filters);
  llvm::erase_if(filters, [&](Term filter) {
    return !llvm::set_is_subset(filter->free, term->free) ||
           (isDenseMask(filter) && isDenseProduct(term)) ||
           llvm::is_contained(own, filter);
  });
  return filters;
}

/// Whether `term` is sure to have an entry wherever its user needs one.
bool Spiller::isAlwaysPresent(Term term) const {
  SmallVector<Term> accesses;
  for (Term limit : limits)
    addLimitingAccesses(limit, accesses);
  return llvm::any_of(accesses,
                      [&](Term access) { return isImpliedBy(term, access); });
}

/// A term with the very entries of `term` but fewer indices, if there is one.
/// The rows of `A[i,j] * X[j,h]` are all there or all missing, for any `h`.
Term Spiller::smallerPresenceOf(Term term) {
  Indices deciding = decidingIndices(term);
  bool isExact = true;
  walk(term, [&](Term inner) {
    isExact &= llvm::is_contained(
        {ta::Presence::Stored, ta::Presence::Everywhere,
         ta::Presence::Intersection, ta::Presence::Projected},
        inner->presence());
    if (inner->is(Reduce))
      isExact &= llvm::all_of(inner->indices, [&](Index index) {
        return deciding.contains(index) || !mayBeEmpty(index);
      });
  });
  Term presence = isExact ? skeletonOf(term, pool) : nullptr;
  return presence && presence->free.size() < term->free.size() ? presence
                                                               : nullptr;
}

/// Whether a dense temporary would be about as large as the entries.
bool Spiller::fitsDense(Term term, Term source, ArrayRef<Index> levels) {
  if (shape.hasModestVectors && levels.size() == 1 && term->is(Reduce) &&
      !Shape::isRare(term))
    return true;
  return !term->is(Access) && !Shape::isRare(term) &&
         llvm::all_of(levels, [&](Index i) { return shape.isWalkable(i); }) &&
         shape.volume(levels) <= maxPadding * shape.entries(source, levels);
}

/// The loops' order, except that a dense operand ends in the index that vectors
/// would run along, even where other loops lie inside that one.
SmallVector<Index> Spiller::levelsFor(Term term) const {
  SmallVector<Index> levels = inLoopOrder(term->free, depths);
  if (term->is(Access) && term->format.isDense() && user->isDense())
    std::ranges::stable_partition(
        levels, [&](Index index) { return index != user->levels.back(); });
  // Dense blocks beneath a sparse operand's entries suit any order, and stay
  // whole.
  if (term->isSparseAccess())
    std::ranges::stable_partition(
        levels, [deciding = decidingIndices(term)](Index index) {
          return deciding.contains(index);
        });
  return levels;
}

/// An access to a temporary that holds `term`. A dense one loses track of which
/// entries are present, so that must not matter or be cheap to find again.
Term Spiller::store(Term term, TypedAttr absence) {
  SmallVector<Index> levels = levelsFor(term);
  Term source = term;
  for (Term filter : filtersFor(term))
    source = pool.filtered(source, filter);
  bool isDense = term->isEverywhere || fitsDense(term, source, levels);
  Term presence = nullptr;
  if (isDense && !term->isEverywhere && !absence && !isAlwaysPresent(term)) {
    presence = smallerPresenceOf(term);
    isDense = presence != nullptr;
  }
  // Where any fill will do, this one lets a reduction fold straight into it.
  if (!absence && term->is(Reduce))
    absence = ta::identityOf(term->op, term->type);
  ta::TensorType format =
      isDense
          ? user->temporaryType(
                term->type, SmallVector<LevelKind>(levels.size(), LevelKind::D))
          : sparseFormatFor(source, levels);
  const Temporary *temporary = plan(
      {.loc = user->loc,
       .type = format,
       .fill = isDense && absence ? absence : ta::numberAttr(term->type, 0),
       .loops = levels,
       .levels = levels,
       .root = source,
       .direction = user->direction,
       .isGrouped = user->isGrouped},
      term == user->root);
  Term stored = pool.make({.kind = Access,
                           .type = term->type,
                           .indices = llvm::to_vector<4>(levels),
                           .format = format,
                           .temporary = temporary});
  return presence ? pool.filtered(stored, visit(presence, {})) : stored;
}

bool Spiller::isChosen(Term term, bool byDefault) {
  if (term->free.empty() || term->free.size() > ta::TensorType::maxRank)
    return false;
  candidates.insert(term);
  return byDefault != llvm::is_contained(choices.toggled, term);
}

/// Whether a dense subexpression is worth more than the load that would replace
/// it, or keeps a product from BLAS, and is evaluated inside loops that it does
/// not depend on.
bool Spiller::isRepeatedWork(Term term) const {
  if (!term->isEverywhere || term->operands.empty() || term->hasReduction ||
      term->hasSparseAccess)
    return false;
  SmallVector<Term> accesses = accessesIn(term);
  bool hasOperandAsLarge = llvm::any_of(accesses, [&](Term access) {
    return access->free.size() == term->free.size();
  });
  return hasOperandAsLarge &&
         (accesses.size() > 1 || ta::traitsOf(term->op).isCostly ||
          (isDenseProduct(user->root) && term->free.size() > 1)) &&
         llvm::any_of(term->free, [&](Index index) {
           return depths.lookup(index) > term->free.size();
         });
}

/// Whether the loops cross a dense operand's rows, more than once, along an
/// index that vectors could run along.
bool Spiller::isRereadWithStrides(Term access) const {
  if (!access->format.isDense() || access->free.size() < 2 ||
      access->free.size() >= depths.size())
    return false;
  Index across = levelsFor(access).back();
  return across != access->indices.back() && !shape.isSparse(across);
}

/// Whether the loops would only look entries up in `access`. If they had to
/// walk its fibres too, and then discard most of what they found, a few long
/// fibres could make that quadratic.
bool Spiller::maySearch(Term access) const {
  SmallVector<Term> others;
  for (Term limit : limits) {
    if (limit->hasMatch)
      return true;
    addLimitingAccesses(limit, others);
  }
  return (user->direction && user->levels.size() > 1) ||
         llvm::any_of(others, [&](Term other) {
           return llvm::set_is_subset(access->free, other->free);
         });
}

/// With its filters, a temporary for this would be the statement over again.
bool Spiller::isWholeStatement(Term term) const {
  if (isDenseProduct(term) && term != user->root &&
      !user->root->hasSparseAccess && filtersFor(term).empty())
    return false;
  return term == withoutFilters(user->root) && !user->foldsLoops() &&
         term->free.size() == user->loops.size();
}

bool Spiller::isSpilled(Term term) {
  if (term->is(Access))
    return isAgainstLoops(term, depths)
               ? (!maySearch(term) &&
                  term->free.size() <= ta::TensorType::maxRank) ||
                     isChosen(term, true)
               : isRereadWithStrides(term) && isChosen(term, false);
  if (isWholeStatement(term))
    return false;
  // Stored in the order of the loops, it is an inverted list of its subscript.
  if (term->is(Match))
    return isUnsolved(term, depths) && isChosen(term, true);
  if (term->is(Reduce))
    return isChosen(term, choices.spillsReductions && term->hasSparseAccess);
  // In place, it would be tested at every point, and so limit nothing.
  if (Shape::isRare(term))
    return !term->free.empty() && term->free.size() <= ta::TensorType::maxRank;
  return isRepeatedWork(term) && isChosen(term, false);
}

Term Spiller::visit(Term term, TypedAttr absence) {
  ++termsVisited;
  return isSpilled(term) ? store(term, absence) : visitOperands(term, absence);
}

Term Spiller::visitOperands(Term term, TypedAttr absence) {
  ArrayRef<Index> ownIndices =
      term->is(Reduce) ? ArrayRef(term->indices) : ArrayRef<Index>();
  for (Index index : ownIndices)
    depths.try_emplace(index, depths.size() + 1);
  term = mapOperands(
      term, absence, limits, pool,
      [&](Term operand, TypedAttr its) { return visit(operand, its); });
  for (Index index : ownIndices)
    depths.erase(index);
  // A dense temporary has every entry, so it needs no default.
  return withoutIdleDefault(term, pool);
}

Term Spiller::spill(const Statement &statement, bool maySpillRoot) {
  user = &statement;
  depths = depthsOf(statement.loops);
  Term root = statement.root;
  TypedAttr absence = statement.valueOfAbsence();
  // A root that is broadcast or folded can be spilled like any subexpression.
  if (statement.foldsLoops() || root->free.size() < statement.loops.size())
    return visit(root, absence);
  if (maySpillRoot && !root->is(Access) && !root->isEverywhere &&
      isChosen(root, false))
    return store(root, absence);
  return visitOperands(root, absence);
}

} // namespace halley
