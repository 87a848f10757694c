#include "dialects/it/Domain.h"
#include "dialects/ta/Operators.h"
#include "passes/Explain.h"
#include "passes/Passes.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_PARTITION
#include "passes/Passes.h.inc"

/// A guess at the length of a fibre of any tensor but the weights.
static constexpr int64_t nominalFibre = 16, maxWorkFactor = 1 << 20;

static bool canRunInParts(it::KernelOp kernel, it::ForOp outer) {
  auto guarded = outer.getDomain().getDefiningOp<it::WhenOp>();
  if (guarded && matchPattern(guarded.getCondition(), m_Zero()))
    return false;
  if (std::optional<ta::Operator> reduction = outer.getReduction())
    return ta::foldsFromIdentity(*reduction);
  it::WriteOp write = kernel.getWrite();
  return !write.isPositional() || write.divides(outer) ||
         ta::foldsFromIdentity(kernel.getCombinerOrAny());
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

static void estimateWork(it::KernelOp kernel, it::ForOp outer) {
  SmallVector<it::ForOp> nest = deepestNest(outer);
  Value weights = findWeights(nest);
  if (weights)
    kernel.getWeightsMutable().assign(it::tensorOf(weights));
  int64_t factor = 1;
  for (it::ForOp loop : nest) {
    SmallVector<Value> conditions;
    Value domain = it::withoutConditions(loop.getDomain(), conditions);
    if (!it::isWholeRange(domain))
      factor *= descendsThrough(weights, loop) ? 1 : nominalFibre;
    else if (!descendsThrough(weights, loop) || !loop.getCursors().empty())
      kernel.getWorkMutable().append(loop.getSize());
    factor = std::min(factor, maxWorkFactor);
  }
  if (factor > 1)
    kernel.setWorkFactor(factor);
}

namespace {
struct Partition : impl::PartitionBase<Partition> {
  void runOnOperation() override {
    getOperation().walk([](it::KernelOp kernel) {
      it::ForOp outer = kernel.getOuterLoop();
      if (!outer || !canRunInParts(kernel, outer))
        return;
      kernel.setPartitioned(true);
      estimateWork(kernel, outer);
      it::WriteOp write = kernel.getWrite();
      explain(kernel.getLoc(), "{0}: threads take parts of {1}{2}{3}",
              kernel.getResultName(), outer.getIndexName(),
              kernel.getWeights() ? ", balanced by entries" : "",
              write && write.divides(outer)
                  ? ""
                  : ", and their results are merged in order");
    });
  }
};
} // namespace
} // namespace halley
