#include "passes/ranks/Needs.h"

#include "passes/support/Presence.h"

using namespace mlir;

namespace halley {

using enum TermKind;
using ta::Operator;

bool isAligned(Term access, Index shared) {
  return access->indices.front() == shared;
}

bool isCrosswise(Term access, Index shared) {
  return !isAligned(access, shared) &&
         ta::isBoundIndex(access->indices.front()) &&
         llvm::is_contained(access->indices, shared);
}

namespace {

class NeedFinder {
public:
  NeedFinder(Term root, Index shared, TermPool &pool)
      : root(root), shared(shared), pool(pool) {}

  /// `limits` must have entries for the value of `term` to matter.
  void visit(Term term, SmallVector<Term> limits, bool isPosition);
  void addIndex(Need &need, Index index, ArrayRef<Term> limits) const;

  llvm::MapVector<Value, Need> needs;

private:
  bool canList(Term row) const;

  Term root;
  Index shared;
  TermPool &pool;
};

} // namespace

/// Whether a rank can list the values of `row`, by its own blocks, in no more
/// steps than the nest takes.
bool NeedFinder::canList(Term row) const {
  bool isLocal = row->free.empty() || row->free.contains(shared);
  Indices walked;
  walked.insert(shared);
  walk(row, [&](Term term) {
    isLocal &= !term->is(Gather) && !term->is(Reduce) && !term->is(Match) &&
               !term->is(Random);
    if (term->is(Access)) {
      isLocal &= isAligned(term, shared);
      walked.insert_range(term->indices);
    }
  });
  return isLocal &&
         (!root->hasSparseAccess || llvm::all_of(row->free, [&](Index index) {
           return walked.contains(index);
         }));
}

void NeedFinder::addIndex(Need &need, Index index,
                          ArrayRef<Term> limits) const {
  for (Term limit : limits) {
    size_t level = llvm::find(limit->indices, index) - limit->indices.begin();
    if (level == limit->indices.size())
      continue;
    if (limit->is(Match) && canList(limit->operand()))
      return (void)need.rows.insert(limit->operand());
    if (limit->is(Access) && isAligned(limit, shared) &&
        limit->format.getLevels()[level] != ta::LevelKind::D)
      return (void)need.levels.insert({limit, level});
  }
  need.isEverything = true;
}

void NeedFinder::visit(Term term, SmallVector<Term> limits, bool isPosition) {
  limits.append(limitsOf(term));
  if (term->is(Gather)) {
    Need &need = needs[term->value];
    if (SmallVector<Term> at = coordinatesOfGather(term);
        !at.empty() && canList(at.front()))
      need.rows.insert(at.front());
    else
      need.isEverything = true;
  }
  if (term->is(Access) && !isAligned(term, shared) &&
      !isCrosswise(term, shared)) {
    Need &need = needs[term->value];
    Value first = term->indices.front();
    if (!ta::isBoundIndex(first))
      need.rows.insert(pool.scalar(first));
    // Outside a halo lies any number at all, which is no position to load from.
    else if (isPosition)
      need.isEverything = true;
    else
      addIndex(need, first, limits);
  }
  for (Term operand : term->operands)
    visit(operand, limits, isPosition || term->is(Gather));
}

llvm::MapVector<Value, Need> findNeeds(Term root, Index shared,
                                       TermPool &pool) {
  NeedFinder finder(root, shared, pool);
  finder.visit(root, {}, /*isPosition=*/false);
  return std::move(finder.needs);
}

Need findReach(Term root, Index index, Index shared, TermPool &pool) {
  Need need;
  NeedFinder(root, shared, pool).addIndex(need, index, limitsOf(root));
  return need;
}

//===-- The shared index --------------------------------------------------===//

bool isSerial(const Statement &nest) {
  bool hasLoop = !nest.loops.empty() || nest.root->hasReduction;
  return !hasLoop || llvm::any_of(limitsOf(nest.root), [&](Term limit) {
    if (limit->is(Access))
      return !ta::isBoundIndex(limit->indices.front());
    return limit->operand()->free.empty() && !nest.levels.empty() &&
           limit->indices.front() == nest.levels.front();
  });
}

/// A rank's share of `index` starts at 0, and a random number's key can make up
/// for that only in its first index.
static bool drawsAlike(Term root, Index index) {
  bool isAlike = true;
  walk(root, [&](Term term) {
    isAlike &= !term->is(Random) || term->indices.empty() ||
               !llvm::is_contained(llvm::drop_begin(term->indices), index);
  });
  return isAlike;
}

static SmallVector<Index> candidatesOf(const Statement &nest) {
  bool ranksCanFold = !nest.combiner || ta::traitsOf(*nest.combiner).fold ||
                      nest.combiner == Operator::Second;
  if (nest.sharing.source || !ranksCanFold)
    return {nest.levels.front()};
  SmallVector<Index> candidates = nest.loops;
  if (!nest.combiner && nest.root->is(Reduce) &&
      ta::traitsOf(nest.root->op).fold)
    llvm::append_range(candidates, nest.root->indices);
  return candidates;
}

Index chooseSharedIndex(const Statement &nest) {
  // A sparse tensor is likely the largest.
  constexpr size_t sparseWeight = 4;
  Index best;
  size_t bestWeight = 0;
  for (Index index : candidatesOf(nest)) {
    size_t weight = 1;
    bool isPossible =
        llvm::count(nest.levels, index) <= 1 && drawsAlike(nest.root, index);
    if (!nest.levels.empty() && nest.levels.front() == index)
      weight += nest.levels.size() * (nest.isDense() ? 1 : sparseWeight);
    for (Term access : accessesIn(nest.root)) {
      if (isAligned(access, index))
        weight +=
            access->indices.size() * (access->isEverywhere ? 1 : sparseWeight);
      // A diagonal's block would have other arrays than the result must share.
      isPossible &= !nest.sharing.source || !isAligned(access, index) ||
                    llvm::count(access->indices, index) == 1;
    }
    if (isPossible && weight > bestWeight)
      std::tie(best, bestWeight) = std::pair(index, weight);
  }
  return best;
}

} // namespace halley
