#include "passes/plan/Direction.h"

#include "dialects/ta/Levels.h"
#include "passes/plan/Steps.h"
#include "passes/support/Presence.h"
#include "passes/support/Target.h"

using namespace mlir;

namespace halley {

using enum TermKind;
using ta::Operator;

/// A plan whose nominal cost is this many times the other's walks every point
/// of a sparse matrix, so no data favours it.
static constexpr double maxNominalRatio = 1e3;
/// The share of a fibre that a pull walks if it may stop at the first entry.
static constexpr double earlyExitShare = 1.0 / 14;

bool hasDirection(const Statement &statement) {
  Term root = withoutCast(statement.root);
  Term core = withoutFilters(root);
  return !statement.direction && statement.format() && core != root &&
         core->is(Reduce) && core->hasSparseAccess;
}

static SmallVector<const Temporary *> temporariesOf(const Plan &plan) {
  SmallVector<const Temporary *> temporaries;
  for (Term access : accessesIn(plan.statement.root))
    if (access->temporary)
      temporaries.push_back(access->temporary);
  return temporaries;
}

bool mayBeCheaper(const Plan &opposite, const Plan &usual) {
  auto hasOnlyCopies = [](const Plan &plan) {
    return llvm::all_of(temporariesOf(plan), [](const Temporary *temporary) {
      return temporary->source->is(Access);
    });
  };
  // For a vector result, copying an operand would cost more than the product.
  return opposite.statement.foldsLoops() != usual.statement.foldsLoops() &&
         opposite.cost < maxNominalRatio * usual.cost && hasOnlyCopies(usual) &&
         hasOnlyCopies(opposite) &&
         (usual.statement.levels.size() > 1 || temporariesOf(opposite).empty());
}

namespace {

/// Emits, in doubles, about how many inner iterations a plan makes.
class WorkEmitter : public Counts {
public:
  WorkEmitter(OpBuilder &builder, Location loc)
      : Counts(builder, loc),
        target(TargetDescription::of(builder.getBlock()->getParentOp())) {}

  Value of(const Plan &plan, bool paysForAllCopies);

private:
  Value fanOut(Term access, unsigned level);
  Value iterationsOver(Index index, ArrayRef<Term> limits,
                       const Indices &bound);

  Value entriesOf(Term access) {
    return entries(
        (access->temporary ? access->temporary->source : access)->value);
  }

  TargetDescription target;
};

} // namespace

/// As if the entries lay evenly beneath the first level's coordinates.
Value WorkEmitter::fanOut(Term access, unsigned level) {
  Value first = access->indices.front();
  if (level > 1 || !ta::isBoundIndex(first))
    return number(1);
  Value all = apply(Operator::Max, entriesOf(access), number(1));
  Value fibres =
      apply(Operator::Min, all, apply(Operator::Max, sizeOf(first), number(1)));
  return level == 0 ? fibres : apply(Operator::Div, all, fibres);
}

Value WorkEmitter::iterationsOver(Index index, ArrayRef<Term> limits,
                                  const Indices &bound) {
  Value fewest = volume(index);
  for (Term access : limits)
    if (std::optional<unsigned> level = levelToWalk(access, index, bound);
        level && ta::traitsOf(access->format, *level).canDrive())
      fewest = apply(Operator::Min, fewest, fanOut(access, *level));
  return fewest;
}

Value WorkEmitter::of(const Plan &plan, bool paysForAllCopies) {
  const Statement &statement = plan.statement;
  SmallVector<Term> limits;
  addLimitingAccesses(statement.root, limits);
  Indices loops(llvm::from_range, statement.loops);
  Term core = withoutFilters(statement.root);
  if (core->is(Reduce))
    loops.insert_range(core->indices);

  Value total = number(0), iterations = number(1);
  Indices bound;
  for (Index index : loops) {
    iterations =
        apply(Operator::Mul, iterations, iterationsOver(index, limits, bound));
    if (core->is(Reduce, Operator::Any) && index == loops.back())
      iterations = times(earlyExitShare, iterations);
    total = apply(Operator::Add, total, iterations);
    bound.insert(index);
  }
  for (const Temporary *copy : temporariesOf(plan))
    if (paysForAllCopies || !copy->plan.statement.isHoistable)
      total = apply(
          Operator::Add, total,
          times(target.transpose / target.iteration, entriesOf(copy->source)));
  return total;
}

Value emitIsCheaper(OpBuilder &builder, const Plan &opposite,
                    const Plan &usual) {
  WorkEmitter work(builder, usual.statement.loc);
  Value own = work.of(opposite, /*paysForAllCopies=*/true);
  return work.less(own, work.of(usual, /*paysForAllCopies=*/false));
}

} // namespace halley
