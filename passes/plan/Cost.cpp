#include "passes/plan/Cost.h"

#include "dialects/ta/Levels.h"
#include "passes/algebra/Assembly.h"
#include "passes/plan/Services.h"

using namespace mlir;

namespace halley {

using enum TermKind;

namespace {

// Rough cycles.
constexpr double arithmetic = 0.5, costlyArithmetic = 20;
constexpr double load = 1, stridedLoad = 4, search = 12;
constexpr double store = 1, accumulate = 2, append = 2, workspace = 4,
                 collect = 40;
constexpr double tiledTranspose = 8, sortedTranspose = 4 * transposeCost;
constexpr double vectorSpeedUp = 4, blasSpeedUp = 8;
/// Threads that share no outer index of the result must merge what they make.
constexpr double mergePenalty = 1.3;

/// Each term is evaluated once per pass of the loop of its innermost index.
class NestCost {
public:
  explicit NestCost(Shape &shape) : shape(shape) {}

  double of(const Statement &statement);

private:
  struct Loop {
    double passes = 1;
    /// The index that vector instructions run along, here or further out.
    Index lanes;
  };

  Loop enter(Loop outer, Index index, Term body, bool mayVectorize);
  void leave(ArrayRef<Index> indices);
  void addTerm(Term term);
  double ofAccess(Term access, Index innermost, const Loop &loop) const;

  Shape &shape;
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
         ta::traitsOf(format.getLevels().back()).isFull;
}

static bool isContiguousIn(Term term, Index index) {
  if (!term->free.contains(index))
    return true;
  if (term->is(Access))
    return isLastAndDense(index, term->format, term->indices);
  return llvm::all_of(term->operands, [&](Term operand) {
    return isContiguousIn(operand, index);
  });
}

NestCost::Loop NestCost::enter(Loop outer, Index index, Term body,
                               bool mayVectorize) {
  Loop loop = {outer.passes * shape.fanOut(body, index, bound, Order::AsStored),
               outer.lanes};
  if (mayVectorize && !outer.lanes && isContiguousIn(body, index))
    loop = {loop.passes / std::min(vectorSpeedUp, shape.size(index)), index};
  total += loop.passes * arithmetic;
  bound.insert(index);
  depths[index] = bound.size();
  return loops[index] = loop;
}

void NestCost::leave(ArrayRef<Index> indices) { bound.set_subtract(indices); }

double NestCost::ofAccess(Term access, Index innermost,
                          const Loop &loop) const {
  if (isAgainstLoops(access, depths))
    return search;
  Value last = access->indices.back();
  return last == innermost || last == loop.lanes ? load : stridedLoad;
}

static double ofArithmetic(Term term) {
  ta::OperatorTraits traits = ta::traitsOf(term->op);
  return traits.isCostly                             ? costlyArithmetic
         : traits.ignoresLeft || traits.ignoresRight ? 0
                                                     : arithmetic;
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
  total += loop.passes * (term->is(Access) ? ofAccess(term, innermost, loop)
                                           : ofArithmetic(term));
  for (Term operand : term->operands)
    addTerm(operand);
  if (term->is(Reduce))
    leave(term->indices);
}

static double ofWrite(const Statement &statement) {
  bool isStrided = statement.loops.back() != statement.levels.back();
  switch (chooseAssembly(statement.loops,
                         {statement.levels, statement.knowsPositions(),
                          static_cast<bool>(statement.into), statement.fill,
                          statement.combiner})) {
  case it::WriteKind::Store:
    return isStrided ? stridedLoad : store;
  case it::WriteKind::Accumulate:
    return accumulate * (isStrided ? stridedLoad : store);
  case it::WriteKind::Append:
    return append;
  case it::WriteKind::Scatter:
    return workspace;
  default:
    return collect;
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
  total += loop.passes * ofWrite(statement);
  bool merges = !llvm::is_contained(statement.levels, statement.loops.front());
  return total * (merges ? mergePenalty : 1);
}

static double ofConversion(const Statement &statement) {
  if (statement.root->indices == statement.levels)
    return store;
  if (statement.isDense())
    return tiledTranspose;
  return statement.levels.size() == 2 ? transposeCost : sortedTranspose;
}

double costOfNest(const Statement &statement, Shape &shape, bool usesServices) {
  Term root = statement.root;
  if (usesServices && isConversion(statement))
    return shape.entries(root, root->indices) * ofConversion(statement);
  if (usesServices && isMatrixProduct(statement))
    return shape.volume(root->operand()->free.getArrayRef()) /
               (vectorSpeedUp * blasSpeedUp) +
           shape.volume(statement.levels);
  return NestCost(shape).of(statement);
}

} // namespace halley
