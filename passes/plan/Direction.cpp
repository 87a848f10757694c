#include "passes/plan/Direction.h"

#include "dialects/ta/Levels.h"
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
class WorkEmitter {
public:
  WorkEmitter(OpBuilder &builder, Location loc) : builder(builder), loc(loc) {}

  Value of(const Plan &plan, bool paysForAllCopies);

private:
  Value fanOut(Term access, unsigned level);
  Value iterationsOver(Index index, ArrayRef<Term> limits,
                       const Indices &bound);

  Value number(double value) {
    return ta::emitNumber(builder, loc, builder.getF64Type(), value);
  }
  Value real(Value value) {
    return ta::emitCast(builder, loc, value, builder.getF64Type());
  }
  Value apply(Operator op, Value a, Value b) {
    return ta::emitBinary(builder, loc, op, a, b, a.getType());
  }
  Value entries(Term access) {
    Term stored = access->temporary ? access->temporary->source : access;
    return real(ta::NnzOp::create(builder, loc, stored->value));
  }

  OpBuilder &builder;
  Location loc;
};

} // namespace

/// As if the entries lay evenly beneath the first level's coordinates.
Value WorkEmitter::fanOut(Term access, unsigned level) {
  Value first = access->indices.front();
  if (level > 1 || !ta::isBoundIndex(first))
    return number(1);
  Value all = apply(Operator::Max, entries(access), number(1));
  Value fibres = apply(Operator::Min, all,
                       apply(Operator::Max, real(sizeOf(first)), number(1)));
  return level == 0 ? fibres : apply(Operator::Div, all, fibres);
}

Value WorkEmitter::iterationsOver(Index index, ArrayRef<Term> limits,
                                  const Indices &bound) {
  Value fewest = real(sizeOf(index));
  for (Term access : limits) {
    const Value *next = llvm::find_if(access->indices, [&](Value subscript) {
      return ta::isBoundIndex(subscript) && !bound.contains(subscript);
    });
    unsigned level = next - access->indices.begin();
    if (next != access->indices.end() && *next == index &&
        ta::traitsOf(access->format, level).canDrive())
      fewest = apply(Operator::Min, fewest, fanOut(access, level));
  }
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
      iterations = apply(Operator::Mul, iterations, number(earlyExitShare));
    total = apply(Operator::Add, total, iterations);
    bound.insert(index);
  }
  auto target = TargetDescription::of(builder.getBlock()->getParentOp());
  for (const Temporary *copy : temporariesOf(plan))
    if (paysForAllCopies || !copy->plan.statement.isHoistable)
      total = apply(Operator::Add, total,
                    apply(Operator::Mul, entries(copy->source),
                          number(target.transpose / target.iteration)));
  return total;
}

Value emitIsCheaper(OpBuilder &builder, const Plan &opposite,
                    const Plan &usual) {
  Location loc = usual.statement.loc;
  WorkEmitter work(builder, loc);
  Value own = work.of(opposite, /*paysForAllCopies=*/true);
  return arith::CmpFOp::create(builder, loc, arith::CmpFPredicate::OLT, own,
                               work.of(usual, /*paysForAllCopies=*/false));
}

} // namespace halley
