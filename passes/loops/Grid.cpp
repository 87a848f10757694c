#include "passes/loops/Grid.h"

#include "dialects/it/Domain.h"
#include "dialects/ta/Operators.h"
#include "passes/loops/Axes.h"
#include "passes/support/OuterLoop.h"

using namespace mlir;

namespace halley {

using it::Axis;

static void describeOuterLoop(rt::GridOp grid, it::ForOp outer) {
  grid.setCut(outer.getAxis() == Axis::Parts);
  if (it::contains<it::RangeOp>(outer.getDomain()))
    return;
  for (it::LevelOp level : it::levelsOf(outer.getDomain())) {
    bool spans = level.getParent().getDefiningOp<it::SpanOp>();
    if (!spans && !level.getParent().getDefiningOp<it::RootOp>())
      continue;
    grid.getWalksMutable().append(it::tensorOf(level.getParent()));
    grid.setWalkedLevel(level.getParent().getType().getDepth());
    grid.setSpansFibres(spans);
  }
}

static void describeLanes(rt::GridOp grid, it::KernelOp kernel) {
  // A size that the kernel itself computes is no more than a guide.
  auto sizeOf = [&](it::ForOp loop) {
    return kernel.defines(loop.getSize()) ? grid.getExtent() : loop.getSize();
  };
  SmallVector<it::ForOp> across = loopsOn(Axis::Across, kernel),
                         along = loopsOn(Axis::Along, kernel);
  if (!across.empty())
    grid.getAcrossMutable().assign(sizeOf(across.front()));
  grid.setTiles(!across.empty() && llvm::none_of(across, cooperates));
  grid.setCooperates(llvm::any_of(along, cooperates));
  grid.setBalanced(isBalanced(kernel));
  if (along.empty())
    return;
  it::ForOp first = along.front();
  if (first.getCursors().empty()) {
    grid.getAlongMutable().assign(sizeOf(first));
    grid.setStrided(!runsOverNeighbours(first) &&
                    runsOverNeighbours(outerLoopOf(kernel)));
    return;
  }
  Value cursor = first.getCursors().front();
  grid.getFibresMutable().assign(it::tensorOf(cursor));
  grid.setFibreLevel(cast<it::CursorType>(cursor.getType()).getDepth() - 1);
}

Value emitGrid(it::KernelOp kernel, StringRef function, ValueRange arguments) {
  ImplicitLocOpBuilder builder(kernel.getLoc(), kernel);
  it::ForOp outer = outerLoopOf(kernel);
  rt::Outcome outcome = outcomeOf(kernel);
  Value destination = kernel.getDestination();
  Value fill =
      outcome == rt::Outcome::Assembles
          ? ta::emitConstant(builder, kernel.getLoc(), kernel.getFill())
          : Value();

  rt::GridOp::Properties properties;
  properties.setOutcome(rt::OutcomeAttr::get(builder.getContext(), outcome));
  properties.setKernel(SymbolRefAttr::get(builder.getContext(), function));
  properties.operandSegmentSizes = {int32_t(arguments.size()), 1};
  SmallVector<Value> operands = arguments;
  operands.push_back(outer ? Value(outer.getSize())
                           : arith::ConstantIndexOp::create(builder, 1));
  auto grid = rt::GridOp::create(
      builder, destination ? TypeRange() : TypeRange(kernel->getResults()),
      operands, properties, {});
  if (outer) {
    describeOuterLoop(grid, outer);
    describeLanes(grid, kernel);
  }
  if (destination)
    grid.getTargetMutable().assign(destination);

  switch (outcome) {
  case rt::Outcome::Stores:
    return destination;
  case rt::Outcome::Accumulates:
    grid.setCombiner(kernel.getCombinerOrAny());
    return destination;
  case rt::Outcome::Reduces:
    grid.setCombiner(outer ? kernel.getCombinerOfTotal() : ta::Operator::Any);
    return grid.getResult();
  case rt::Outcome::Assembles:
    grid.setCombiner(kernel.getCombinerOrAny());
    grid.getSizesMutable().assign(kernel.getSizes());
    grid.getFillMutable().assign(fill);
    grid.setOrdered(emitsInOrder(kernel));
    if (Value shares = kernel.getShares())
      grid.getSharesMutable().assign(shares);
    grid.setSharedLevels(kernel.getSharedLevels());
    return grid.getResult();
  }
}

} // namespace halley
