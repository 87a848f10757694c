// Lets a CPU's threads each run a part of a kernel's outer loop. This is the
// one place that decides how their results are combined. It also estimates the
// work, from which the runtime chooses the number of parts, and names a tensor
// whose entries balance them.
//
//   it.for %i < %n { it.for %j in row of A { it.write accumulate at[%j] } }
//   =>  %part = it.part of %n accumulate weights(%A)
//       it.for %i < %n within %part { ... }
#include "dialects/it/Domain.h"
#include "dialects/ta/Operators.h"
#include "passes/Passes.h"
#include "passes/support/Explain.h"
#include "passes/support/OuterLoop.h"
#include "passes/support/Target.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_PARTITION
#include "passes/Passes.h.inc"

/// A guess at the length of a fibre of any tensor but the weights.
static constexpr int64_t nominalFibre = 16, maxWorkFactor = 1 << 20;

/// How the results of parts of `outer` can become one, if they can.
static std::optional<it::Combination> combinationFor(it::KernelOp kernel,
                                                     it::ForOp outer) {
  using enum it::Combination;
  auto guarded = outer.getDomain().getDefiningOp<it::WhenOp>();
  if ((guarded && matchPattern(guarded.getCondition(), m_Zero())) ||
      !outer.getInitial().empty() || kernel.defines(outer.getSize()))
    return std::nullopt;
  it::WriteOp write = kernel.getWrite();
  if (!write)
    return Fold;
  if (!write.isPositional())
    return write.divides(outer) && write.keepsOrder() ? Concatenate : Sort;
  if (write.divides(outer))
    return Disjoint;
  return ta::foldsFromIdentity(kernel.getCombinerOrAny())
             ? std::optional(Accumulate)
             : std::nullopt;
}

static StringRef describe(it::Combination combination) {
  switch (combination) {
  case it::Combination::Disjoint:
  case it::Combination::Concatenate:
    return "";
  case it::Combination::Fold:
  case it::Combination::Accumulate:
  case it::Combination::Sort:
    return ", and their results are combined in order";
  }
}

static SmallVector<it::ForOp> deepestNest(it::ForOp loop) {
  SmallVector<it::ForOp> nest;
  for (it::ForOp inner : loop.getBody()->getOps<it::ForOp>())
    if (SmallVector<it::ForOp> other = deepestNest(inner);
        other.size() >= nest.size())
      nest = std::move(other);
  nest.insert(nest.begin(), loop);
  return nest;
}

/// Whether `cursor`, or an ancestor, was reached by `loop`'s coordinate.
static bool descendsThrough(Value cursor, it::ForOp loop) {
  for (; cursor; cursor = it::parentOf(cursor)) {
    auto locate = cursor.getDefiningOp<it::LocateOp>();
    if (locate ? locate.getCoordinate() == loop.getCoordinate()
               : llvm::is_contained(loop.getCursors(), cursor))
      return true;
  }
  return false;
}

static Value firstLevelOf(Value cursor) {
  while (cast<it::CursorType>(cursor.getType()).getDepth() > 1)
    cursor = it::parentOf(cursor);
  return cursor;
}

/// The deepest cursor of a sparse operand whose first level the outer loop
/// walks in full.
static Value findWeights(ArrayRef<it::ForOp> nest) {
  it::ForOp outer = nest.front();
  SmallVector<Value> drivers(outer.getCursors());
  // The sparsest side limits an intersection, and a vector has the fewest.
  llvm::stable_sort(drivers, [](Value a, Value b) {
    return cast<it::CursorType>(a.getType()).getFormat().getRank() <
           cast<it::CursorType>(b.getType()).getFormat().getRank();
  });
  for (it::ForOp loop : llvm::reverse(nest))
    for (Value cursor : loop.getCursors())
      if (Value first = firstLevelOf(cursor);
          drivers.empty() ? descendsThrough(first, outer)
                          : first == drivers.front())
        return cursor;
  return {};
}

static void estimateWork(it::PartOp part, it::ForOp outer) {
  SmallVector<it::ForOp> nest = deepestNest(outer);
  Value weights = findWeights(nest);
  if (weights)
    part.getWeightsMutable().assign(it::tensorOf(weights));
  int64_t factor = 1;
  for (it::ForOp loop : nest) {
    SmallVector<Value> conditions;
    Value domain = it::withoutConditions(loop.getDomain(), conditions);
    if (domain.getDefiningOp<it::PointOp>())
      continue;
    if (!it::isWholeRange(domain))
      factor *= descendsThrough(weights, loop) ? 1 : nominalFibre;
    else if (!descendsThrough(weights, loop) || !loop.getCursors().empty())
      part.getWorkMutable().append(loop.getSize());
    factor = std::min(factor, maxWorkFactor);
  }
  if (factor > 1)
    part.setWorkFactor(factor);
}

/// Whether a loop of the program would pay for launches that never use threads.
static bool isSmallAndRepeated(it::PartOp part) {
  auto work = static_cast<double>(part.getWorkFactor());
  for (Value size : part.getWork())
    work *= static_cast<double>(getConstantIntValue(size).value_or(INT64_MAX));
  return !part.getWeights() && part->getParentOfType<LoopLikeOpInterface>() &&
         work <= static_cast<double>(TargetDescription::of(part).serialWork);
}

namespace {
struct Partition : impl::PartitionBase<Partition> {
  void runOnOperation() override {
    getOperation().walk([](it::KernelOp kernel) {
      it::ForOp outer = outerLoopOf(kernel);
      auto combination = outer && !kernel.getPart() && !isOnGpu(kernel)
                             ? combinationFor(kernel, outer)
                             : std::nullopt;
      if (!combination)
        return;
      auto builder = OpBuilder::atBlockBegin(kernel.getBody());
      auto part = it::PartOp::create(
          builder, kernel.getLoc(), outer.getSize(), *combination,
          /*weights=*/Value(), /*work=*/ValueRange());
      estimateWork(part, outer);
      if (isSmallAndRepeated(part))
        return part.erase();
      outer.getPartMutable().assign(part);
      explain(kernel.getLoc(), "{0}: threads take parts of {1}{2}{3}",
              kernel.getResultName(), outer.getIndexName(),
              part.getWeights() ? ", balanced by entries" : "",
              describe(*combination));
    });
  }
};
} // namespace
} // namespace halley
