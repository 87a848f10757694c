#include "passes/sharing/OutputDomain.h"

#include "dialects/ta/Levels.h"

using namespace mlir;

namespace halley {

using enum TermKind;

namespace {

/// Proves that terms have an entry, given only that a pattern has some entry.
/// An index is bound to the level of that entry whose coordinate it takes.
class Prover {
public:
  explicit Prover(Term access) : patternKey(access->patternKey()) {}

  void bind(Value index, unsigned level) { levelOf.try_emplace(index, level); }

  /// Picks for an index that may take any value the coordinate that `term`
  /// would need. Returns false if `term` does not ask for one.
  bool chooseWitness(Index index, Term term);

  /// `isNeeded` says that without this term the whole result is empty.
  bool hasEntry(Term term, bool isNeeded);

  /// The proof holds unless one of these sizes is 0.
  SmallVector<Value, 1> unlessZero;

private:
  bool isGivenEntry(Term access) const;
  bool reducesSomething(Term reduce, bool isNeeded);

  const void *patternKey;
  llvm::SmallDenseMap<Value, unsigned, 8> levelOf;
};

} // namespace

bool Prover::chooseWitness(Index index, Term term) {
  levelOf.erase(index);
  for (Term access : accessesIn(term))
    if (access->patternKey() == patternKey)
      for (auto [level, subscript] : llvm::enumerate(access->indices))
        if (subscript == index)
          bind(index, level);
  return levelOf.contains(index);
}

/// Dense levels at the bottom have an entry at whatever coordinate is asked.
bool Prover::isGivenEntry(Term access) const {
  return access->patternKey() == patternKey &&
         llvm::all_of(llvm::seq(access->format.getNumSparseLevels()),
                      [&](unsigned level) {
                        auto bound = levelOf.find(access->indices[level]);
                        return bound != levelOf.end() && bound->second == level;
                      });
}

bool Prover::reducesSomething(Term reduce, bool isNeeded) {
  for (Index index : reduce->indices) {
    if (chooseWitness(index, reduce->operand()) || !mayBeEmpty(index))
      continue;
    if (!isNeeded)
      return false;
    unlessZero.push_back(sizeOf(index));
  }
  return hasEntry(reduce->operand(), isNeeded);
}

bool Prover::hasEntry(Term term, bool isNeeded) {
  if (term->isEverywhere)
    return true;
  switch (term->presence()) {
  case ta::Presence::Stored:
    return isGivenEntry(term);
  case ta::Presence::Everywhere:
    return true;
  case ta::Presence::Intersection:
    return llvm::all_of(term->operands, [&](Term operand) {
      return hasEntry(operand, isNeeded);
    });
  case ta::Presence::Union:
    return hasEntry(term->lhs(), false) || hasEntry(term->rhs(), false);
  case ta::Presence::Tested:
    return false;
  case ta::Presence::Projected:
    return reducesSomething(term, isNeeded);
  }
}

bool isImpliedBy(Term term, Term access) {
  Prover prover(access);
  for (auto [level, subscript] : llvm::enumerate(access->indices))
    prover.bind(subscript, level);
  return prover.hasEntry(term, /*isNeeded=*/false);
}

static bool startsWith(Term access, ArrayRef<Index> prefix) {
  return ArrayRef(access->indices).take_front(prefix.size()) == prefix;
}

/// Whether `term` has entries only beneath `source`'s coordinates for `prefix`.
static bool staysWithin(Term term, Term source, ArrayRef<Index> prefix) {
  auto stays = [&](Term operand) {
    return staysWithin(operand, source, prefix);
  };
  if (term->isEverywhere)
    return false;
  if (term->is(Access))
    return term->patternKey() == source->patternKey() &&
           startsWith(term, prefix);
  return ta::needsEveryOperand(term->presence())
             ? llvm::any_of(term->operands, stays)
             : term->presence() == ta::Presence::Union &&
                   llvm::all_of(term->operands, stays);
}

/// Whether the result and `source` have entries beneath the same coordinates of
/// their first `count` levels. This leans on a stored tensor having something
/// beneath each compressed coordinate.
static std::optional<Sharing> haveSameFibres(const Statement &statement,
                                             Term source, unsigned count) {
  ArrayRef<Index> prefix = ArrayRef(statement.levels).take_front(count);
  if (!startsWith(source, prefix) ||
      !staysWithin(statement.root, source, prefix))
    return std::nullopt;
  Prover prover(source);
  for (auto [level, index] : llvm::enumerate(prefix))
    prover.bind(index, level);
  for (Index index : statement.loops)
    if (!llvm::is_contained(prefix, index) &&
        !prover.chooseWitness(index, statement.root) &&
        !llvm::is_contained(statement.levels, index))
      prover.unlessZero.push_back(sizeOf(index));
  if (!prover.hasEntry(statement.root, /*isNeeded=*/true))
    return std::nullopt;
  return Sharing{.source = source->value, .unlessZero = prover.unlessZero};
}

/// The arrays of a run of levels with repeated coordinates are equal only if
/// the whole run is.
static bool storeAlike(ta::TensorType a, ta::TensorType b, unsigned count) {
  return count <= b.getRank() &&
         a.getLevels().take_front(count) == b.getLevels().take_front(count) &&
         !ta::traitsOf(a, count - 1).hasEveryCoordinate &&
         a.isUnique(count - 1) && b.isUnique(count - 1);
}

static bool endInCoordinates(ta::TensorType a, ta::TensorType b) {
  return a.getNumSparseLevels() == a.getRank() &&
         b.getNumSparseLevels() == b.getRank() && a.getRank() == b.getRank();
}

static std::optional<Sharing> shareWith(const Statement &statement,
                                        Term source) {
  ta::TensorType result = statement.format();
  std::optional<Sharing> leaves;
  if (endInCoordinates(result, source->format) &&
      result.getLevels() != source->format.getLevels())
    leaves = haveSameFibres(statement, source, result.getRank());
  if (leaves)
    leaves->sharesLeaves = true;
  for (unsigned count = result.getRank(); count > 0; --count) {
    if (!storeAlike(result, source->format, count))
      continue;
    if (std::optional<Sharing> sharing =
            leaves ? leaves : haveSameFibres(statement, source, count)) {
      sharing->levels = count;
      return sharing;
    }
  }
  return leaves;
}

OutputDomain inferOutputDomain(const Statement &statement) {
  OutputDomain best;
  if (statement.storesEveryPoint())
    return best;
  auto worth = [&](const Sharing &sharing) {
    return std::tuple(sharing.levels == statement.format().getNumSparseLevels(),
                      sharing.sharesLeaves, sharing.levels);
  };
  for (Term access : accessesIn(statement.root)) {
    if (!access->isSparseAccess() ||
        access->format.getIndexWidth() != statement.format().getIndexWidth())
      continue;
    std::optional<Sharing> sharing = shareWith(statement, access);
    if (sharing && worth(*sharing) > worth(best.sharing))
      best = {access, *sharing};
  }
  return best;
}

} // namespace halley
