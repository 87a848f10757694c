#include "passes/plan/Staging.h"

#include "passes/sharing/OutputDomain.h"

#include "llvm/ADT/SetOperations.h"

using namespace mlir;

namespace halley {

using enum TermKind;
using ta::LevelKind;
using ta::Operator;

/// A dense temporary may be this much larger than its entries.
static constexpr double maxPadding = 16;

//===-- When a value can stand for a missing entry ------------------------===//

static bool keepsZero(Term term, Term other) {
  if (term->is(Map))
    return term->op != Operator::Exp && term->op != Operator::Log;
  if (!term->is(Meet, Operator::Mul))
    return false;
  auto real = dyn_cast_or_null<FloatAttr>(other->constant);
  return !isa<FloatType>(term->type) || (real && real.getValue().isFinite());
}

/// What `term` cannot tell from no entry in one of its operands, if its own
/// user cannot tell `absence`.
static TypedAttr absenceIn(Term term, unsigned which, TypedAttr absence) {
  Term other = which == 0 ? term->rhs() : term->lhs();
  TypedAttr zero = ta::numberAttr(term->operands[which]->type, 0);
  if (term->is(Full))
    return term->rhs()->constant;
  if (term->is(Nonzero))
    return zero;
  if (term->is(Join) || term->is(Reduce)) {
    bool isDifference = term->isZeroFilled && term->op == Operator::Sub;
    if (term->is(Join) && other->isEverywhere)
      return term->isZeroFilled ? zero : ta::neutralOf(term->op, term->type);
    TypedAttr neutral =
        isDifference ? zero : ta::neutralOf(term->op, term->type);
    return absence == neutral && (isDifference || !term->isZeroFilled)
               ? neutral
               : TypedAttr();
  }
  if (passedOperand(term) == which)
    return absence;
  return absence == ta::numberAttr(term->type, 0) && keepsZero(term, other)
             ? zero
             : TypedAttr();
}

//===-- Formats -----------------------------------------------------------===//

/// The indices that decide whether `term` has an entry.
static Indices decidingIndices(Term term) {
  Indices deciding;
  walk(term, [&](Term inner) {
    if (inner->is(Nonzero))
      deciding.insert_range(inner->free);
    if (inner->is(Access))
      deciding.insert_range(
          ArrayRef(inner->indices)
              .take_front(inner->format.getNumSparseLevels()));
  });
  return deciding;
}

/// A format that stores exactly the entries of `source`.
ta::TensorType Stager::sparseFormatFor(Term source, ArrayRef<Index> levels) {
  // An operand's own kinds may let the temporary share its arrays.
  for (Term access : accessesIn(source))
    if (ArrayRef(access->indices) == levels &&
        access->format.getNumSparseLevels() == levels.size())
      return ta::TensorType::inOrder(source->type, access->format.getLevels());
  Indices deciding = decidingIndices(source);
  SmallVector<LevelKind> kinds(levels.size(), LevelKind::CU);
  size_t sparseLevels = levels.size();
  while (sparseLevels > 1 && !deciding.contains(levels[sparseLevels - 1]))
    kinds[--sparseLevels] = LevelKind::D;
  Index first = levels.front();
  if (sparseLevels > 1 && shape.isWalkable(first) &&
      shape.size(first) <= maxPadding * shape.entries(source, first))
    kinds.front() = LevelKind::D;
  return ta::TensorType::inOrder(source->type, kinds);
}

//===-- Staging -----------------------------------------------------------===//

/// The masks and sparse operands around `term` that have no other indices.
/// Entries that they will pass over need not be computed.
SmallVector<Term> Stager::filtersFor(Term term) const {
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
           llvm::is_contained(own, filter);
  });
  return filters;
}

/// Whether `term` is sure to have an entry wherever its user needs one.
bool Stager::isAlwaysPresent(Term term) const {
  SmallVector<Term> accesses;
  for (Term limit : limits)
    addLimitingAccesses(limit, accesses);
  return llvm::any_of(accesses,
                      [&](Term access) { return isImpliedBy(term, access); });
}

/// A term with the very entries of `term` but fewer indices, if there is one.
/// The rows of `A[i,j] * X[j,h]` are all there or all missing, for any `h`.
Term Stager::smallerPresenceOf(Term term) {
  Indices deciding = decidingIndices(term);
  bool isExact = true;
  walk(term, [&](Term inner) {
    isExact &= !inner->is(Nonzero) && !inner->is(Join);
    if (inner->is(Reduce))
      isExact &= llvm::all_of(inner->indices, [&](Index index) {
        return deciding.contains(index) || knownSizeOf(index).value_or(0) > 0;
      });
  });
  Term presence = isExact ? pool.skeleton(term) : nullptr;
  return presence && presence->free.size() < term->free.size() ? presence
                                                               : nullptr;
}

Term Stager::store(Term term, TypedAttr absence) {
  SmallVector<Index> levels = inLoopOrder(term->free, depths);
  Term source = term;
  for (Term filter : filtersFor(term))
    source = pool.filtered(source, filter);
  TypedAttr zero = ta::numberAttr(term->type, 0);
  bool fitsDense =
      !term->is(Access) && !Shape::isRare(term) &&
      llvm::all_of(levels, [&](Index i) { return shape.isWalkable(i); }) &&
      shape.volume(levels) <= maxPadding * shape.entries(source, levels);
  bool needsPresence =
      !term->isEverywhere && !absence && !isAlwaysPresent(term);
  Term presence =
      fitsDense && needsPresence ? smallerPresenceOf(term) : nullptr;
  bool isDense =
      term->isEverywhere || (fitsDense && (!needsPresence || presence));
  // Where any fill will do, this one lets a reduction fold straight into it.
  if (!absence && term->is(Reduce))
    absence = ta::identityOf(term->op, term->type);
  ta::TensorType format = isDense
                              ? ta::TensorType::dense(term->type, levels.size())
                              : sparseFormatFor(source, levels);
  const Temporary *temporary =
      plan({.loc = user->loc,
            .type = format,
            .fill = isDense && absence ? absence : zero,
            .loops = levels,
            .levels = levels,
            .root = source,
            .direction = user->direction,
            .isTimed = user->isTimed},
           term == user->root);
  Term stored = pool.make({.kind = Access,
                           .type = term->type,
                           .indices = llvm::to_vector<4>(levels),
                           .format = format,
                           .temporary = temporary});
  return presence ? pool.filtered(stored, visit(presence, {})) : stored;
}

bool Stager::isChosen(Term term, bool byDefault) {
  if (term->free.empty() || term->free.size() > ta::TensorType::maxRank)
    return false;
  candidates.insert(term);
  return byDefault != llvm::is_contained(choices.toggled, term);
}

/// Whether a dense part is worth more than the load that would replace it, and
/// is evaluated inside loops that it does not depend on.
bool Stager::isRepeatedWork(Term term) const {
  if (!term->isEverywhere || term->operands.empty() || term->hasReduction ||
      term->hasSparseAccess)
    return false;
  SmallVector<Term> accesses = accessesIn(term);
  bool hasOperandAsLarge = llvm::any_of(accesses, [&](Term access) {
    return access->free.size() == term->free.size();
  });
  return hasOperandAsLarge &&
         (accesses.size() > 1 || ta::traitsOf(term->op).isCostly) &&
         llvm::any_of(term->free, [&](Index index) {
           return depths.lookup(index) > term->free.size();
         });
}

/// With its filters, a temporary for this would be the statement over again.
bool Stager::isWholeStatement(Term term) const {
  return term == withoutFilters(user->root) && !user->foldsLoops() &&
         term->free.size() == user->loops.size();
}

Term Stager::visit(Term term, TypedAttr absence) {
  ++termsVisited;
  bool isStaged = false;
  if (term->is(Access))
    isStaged = isAgainstLoops(term, depths) && isChosen(term, true);
  else if (isWholeStatement(term))
    isStaged = false;
  else if (term->is(Reduce))
    isStaged =
        isChosen(term, choices.stagesReductions && term->hasSparseAccess);
  else if (Shape::isRare(term) || isRepeatedWork(term))
    isStaged = isChosen(term, Shape::isRare(term));
  return isStaged ? store(term, absence) : visitOperands(term, absence);
}

Term Stager::visitOperands(Term term, TypedAttr absence) {
  ArrayRef<Index> ownIndices =
      term->is(Reduce) ? ArrayRef(term->indices) : ArrayRef<Index>();
  for (Index index : ownIndices)
    depths.try_emplace(index, depths.size() + 1);
  SmallVector<Term, 2> operands;
  for (auto [which, operand] : llvm::enumerate(term->operands)) {
    if (term->is(Meet))
      limits.push_back(term->operands[1 - which]);
    operands.push_back(visit(operand, absenceIn(term, which, absence)));
    if (term->is(Meet))
      limits.pop_back();
  }
  for (Index index : ownIndices)
    depths.erase(index);
  return pool.withOperands(term, operands);
}

Term Stager::stage(const Statement &statement, bool mayStageRoot) {
  user = &statement;
  for (Index index : statement.loops)
    depths.try_emplace(index, depths.size() + 1);
  Term root = statement.root;
  TypedAttr absence = statement.valueOfAbsence();
  // A root that is broadcast or folded is a part like any other.
  if (statement.foldsLoops() || root->free.size() < statement.loops.size())
    return visit(root, absence);
  if (mayStageRoot && !root->is(Access) && !root->isEverywhere &&
      isChosen(root, false))
    return store(root, absence);
  return visitOperands(root, absence);
}

} // namespace halley
