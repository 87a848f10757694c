#include "passes/plan/Cost.h"

#include "dialects/ta/Levels.h"
#include "passes/plan/Services.h"
#include "passes/support/Assembly.h"
#include "passes/support/Match.h"
#include "passes/support/Presence.h"

using namespace mlir;

namespace halley {

using enum TermKind;

namespace {

/// Each term is evaluated once per iteration of the loop of its innermost
/// index.
class NestCost {
public:
  NestCost(Shape &shape, const TargetDescription &target)
      : shape(shape), target(target) {}

  double of(const Statement &statement);

private:
  struct Loop {
    double iterations = 1;
    /// The index that vector instructions run along, here or further out.
    Index lanes;
  };

  Loop enter(Loop outer, Index index, Term body, bool mayVectorize);
  void leave(ArrayRef<Index> indices);
  void addTerm(Term term);
  double ofAccess(Term access, Index innermost, const Loop &loop) const;

  Shape &shape;
  const TargetDescription &target;
  Indices bound;
  Depths depths;
  llvm::SmallDenseMap<Index, Loop, 8> loops;
  double total = 0;
};

} // namespace

static bool isLastAndDense(Index index, ta::TensorType format,
                           ArrayRef<Value> subscripts) {
  return !llvm::is_contained(subscripts.drop_back(), index) &&
         subscripts.back() == index &&
         ta::traitsOf(format.getLevels().back()).computesPositions;
}

static bool isContiguousIn(Term term, Index index) {
  if (!term->free.contains(index))
    return true;
  if (term->is(Match))
    return false;
  if (term->is(Access))
    return isLastAndDense(index, term->format, term->indices);
  return llvm::all_of(term->operands, [&](Term operand) {
    return isContiguousIn(operand, index);
  });
}

NestCost::Loop NestCost::enter(Loop outer, Index index, Term body,
                               bool mayVectorize) {
  Loop loop = {outer.iterations *
                   shape.fanOut(body, index, bound, Order::AsStored),
               outer.lanes};
  if (mayVectorize && !outer.lanes && isContiguousIn(body, index))
    loop = {loop.iterations / std::min(target.vectorSpeedUp, shape.size(index)),
            index};
  total += loop.iterations * target.arithmetic;
  bound.insert(index);
  depths[index] = bound.size();
  return loops[index] = loop;
}

void NestCost::leave(ArrayRef<Index> indices) { bound.set_subtract(indices); }

double NestCost::ofAccess(Term access, Index innermost,
                          const Loop &loop) const {
  if (isAgainstLoops(access, depths))
    return target.search;
  Value last = access->indices.back();
  return last == innermost || last == loop.lanes ? target.load
                                                 : target.stridedLoad;
}

static double ofArithmetic(Term term, const TargetDescription &target) {
  ta::OperatorTraits traits = ta::traitsOf(term->op);
  return traits.isCostly                             ? target.costlyArithmetic
         : traits.ignoresLeft || traits.ignoresRight ? 0
                                                     : target.arithmetic;
}

void NestCost::addTerm(Term term) {
  Index innermost;
  for (Index index : term->free)
    if (!innermost || depths.lookup(index) > depths.lookup(innermost))
      innermost = index;
  Loop loop = innermost ? loops.lookup(innermost) : Loop();
  if (term->is(Reduce))
    for (Index index : term->indices)
      loop = enter(loop, index, term->operand(), index == term->indices.back());
  total += loop.iterations * (term->is(Access) ? ofAccess(term, innermost, loop)
                              : term->is(Gather) ? target.stridedLoad
                                                 : ofArithmetic(term, target));
  for (Term operand : term->operands)
    addTerm(operand);
  if (term->is(Reduce))
    leave(term->indices);
}

/// Whether a match that `term` needs leaves `index` one coordinate at most.
static bool isSolvedIn(Term term, Index index, const Depths &depths) {
  auto isOutside = [&](Index other) {
    return depths.lookup_or(other, UINT_MAX) <= depths.lookup(index);
  };
  return llvm::any_of(limitsOf(term), [&](Term limit) {
    return limit->is(Match) && isSolvable(limit, index) &&
           llvm::all_of(limit->free, isOutside);
  });
}

static double ofWrite(const Statement &statement,
                      const TargetDescription &target) {
  bool isStrided = statement.loops.back() != statement.levels.back();
  Depths depths = depthsOf(statement.loops);
  auto loops = llvm::filter_to_vector(statement.loops, [&](Index index) {
    return !statement.root->hasMatch ||
           llvm::is_contained(statement.levels, index) ||
           !isSolvedIn(statement.root, index, depths);
  });
  switch (chooseAssembly(loops, {statement.levels, statement.knowsPositions(),
                                 static_cast<bool>(statement.into),
                                 statement.fill, statement.combiner})) {
  case it::WriteKind::Store:
    return isStrided ? target.stridedLoad : target.store;
  case it::WriteKind::Accumulate:
    return target.accumulate * (isStrided ? target.stridedLoad : target.store);
  case it::WriteKind::Append:
    return target.append;
  case it::WriteKind::Workspace:
    return target.workspace;
  case it::WriteKind::Insert:
  case it::WriteKind::Collect:
    // The sooner a scatter's row is known, the longer the runs that need no
    // sorting.
    return target.collect *
           (statement.root->hasMatch
                ? 0.3 + 0.3 * depths.lookup(statement.levels.front()) /
                            depths.size()
                : 1);
  }
}

double NestCost::of(const Statement &statement) {
  Loop loop;
  for (Index index : statement.loops)
    loop =
        enter(loop, index, statement.root,
              index == statement.loops.back() && statement.knowsPositions() &&
                  isLastAndDense(index, statement.format(), statement.levels));
  addTerm(statement.root);
  if (statement.loops.empty())
    return total;
  // A float that is added into is converted, and takes twice the room.
  Type element = statement.root->type;
  bool isWidened = statement.foldsLoops() && statement.isDense() &&
                   statement.combiner &&
                   ta::totalTypeOf(*statement.combiner, element) != element;
  total += loop.iterations * ofWrite(statement, target) * (isWidened ? 3 : 1);
  bool combines =
      !llvm::is_contained(statement.levels, statement.loops.front());
  return total * (combines ? target.combining : 1);
}

static double ofConversion(const Statement &statement, Shape &shape,
                           const TargetDescription &target) {
  if (statement.root->indices == statement.levels)
    return target.store;
  if (statement.isDense())
    return target.tiledTranspose;
  if (statement.levels.size() == 2)
    return target.transpose;
  // Dense blocks beneath a matrix's entries move whole.
  if (!target.hasGpu && transposesMatrix(statement))
    return target.transpose /
               shape.volume(ArrayRef(statement.levels).drop_front(2)) +
           target.load + target.store;
  return target.sort;
}

double costOfNest(const Statement &statement, Shape &shape,
                  const TargetDescription &target, bool usesServices) {
  Term root = statement.root;
  if (usesServices && isConversion(statement))
    return shape.entries(root, root->indices) *
           ofConversion(statement, shape, target);
  if (usesServices && !target.hasGpu && isMatrixProduct(statement))
    return shape.volume(root->operand()->free.getArrayRef()) /
               (target.vectorSpeedUp * target.blasSpeedUp) +
           shape.volume(statement.levels);
  return NestCost(shape, target).of(statement);
}

} // namespace halley
