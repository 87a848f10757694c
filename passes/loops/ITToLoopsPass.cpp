// Makes a function of arrays and scalars from each index tree, and launches it.
// Cursors become positions, and a loop's domain becomes a counted loop or a
// merge.
//
//   it.kernel "y" { it.for %j, %a in row of %A { it.load %A[%a] } }
//   =>  rt.kernel @line3.y(%begin, %end, %pos, %values) {
//         scf.for %p = %pos[i] to %pos[i + 1] { memref.load %values[%p] } }
//       rt.launch @line3.y(rt.array %A pos, rt.array %A values)
#include "passes/Passes.h"
#include "passes/loops/Grid.h"
#include "passes/loops/KernelEmitter.h"
#include "passes/loops/Phases.h"
#include "passes/support/Explain.h"
#include "passes/support/Stages.h"
#include "passes/support/Statement.h"
#include "passes/support/Target.h"

#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_ITTOLOOPS
#include "passes/Passes.h.inc"

namespace {

class KernelLowering {
public:
  explicit KernelLowering(ModuleOp module) : symbols(module) {}

  /// Gives what stands for the kernel's result.
  Value lower(it::KernelOp kernel);

private:
  Value lowerScalar(it::KernelOp kernel);
  /// Gives the function's name, and its arguments.
  std::pair<StringRef, Values> outline(it::KernelOp kernel);
  rt::KernelOp keepUnlessKnown(rt::KernelOp function);
  template <typename Op, typename... Own>
  Op launch(it::KernelOp kernel, TypeRange results, Own... own);

  SymbolTable symbols;
  DenseMap<std::pair<Type, Attribute>, SmallVector<rt::KernelOp>>
      functionsBySignature;
};

} // namespace

/// The deferred tensors that `kernel` reads, which are lowered by now.
static Values feedsOf(it::KernelOp kernel) {
  llvm::SetVector<Value> used;
  getUsedValuesDefinedAbove(kernel.getBodyRegion(), used);
  return llvm::filter_to_vector(used, [](Value value) {
    auto assemble = value.getDefiningOp<rt::AssembleOp>();
    return assemble && assemble.getDeferred();
  });
}

rt::KernelOp KernelLowering::keepUnlessKnown(rt::KernelOp function) {
  SmallVector<rt::KernelOp> &alike = functionsBySignature[{
      function.getFunctionType(), function.getArgAttrsAttr()}];
  for (rt::KernelOp known : alike)
    if (isOnGpu(known) == isOnGpu(function) &&
        OperationEquivalence::isRegionEquivalentTo(
            &known.getBody(), &function.getBody(),
            OperationEquivalence::IgnoreLocations)) {
      function.erase();
      return known;
    }
  symbols.insert(function);
  return alike.emplace_back(function);
}

std::pair<StringRef, Values> KernelLowering::outline(it::KernelOp kernel) {
  Location loc = kernel.getLoc();
  OpBuilder detached(kernel.getContext()), builder(kernel);
  Type index = builder.getIndexType();
  // A program's own functions cannot have a dot in their names.
  auto function = rt::KernelOp::create(
      detached, loc,
      llvm::formatv("line{0}.{1}", lineOf(loc), kernel.getResultName()).str(),
      builder.getFunctionType(
          {index, index},
          kernel.getFormat() ? TypeRange() : TypeRange(kernel->getResults())),
      kernel.getResultName(), ArrayAttr(), ArrayAttr());
  if (isOnGpu(kernel))
    putOnGpu(function);
  Block *entry = function.addEntryBlock();
  Frame frame(kernel, function);
  Span rows{entry->getArgument(0), entry->getArgument(1)};
  Value scalar;
  if (kernel.getFormat())
    emitPhases(frame, kernel, rows, ReusePlan(kernel));
  else
    scalar = KernelEmitter(frame, kernel, rows).emit();
  rt::ReturnOp::create(frame, scalar);
  return {keepUnlessKnown(function).getName(), Values(frame.captured())};
}

template <typename Op, typename... Own>
Op KernelLowering::launch(it::KernelOp kernel, TypeRange results, Own... own) {
  auto [name, arguments] = outline(kernel);
  Location loc = kernel.getLoc();
  OpBuilder builder(kernel);
  if (it::PartOp part = kernel.getPart())
    return Op::create(builder, loc, results, name, arguments, part.getExtent(),
                      part.getWeights(), part.getWork(), part.getWorkFactor(),
                      feedsOf(kernel), own...);
  return Op::create(builder, loc, results, name, arguments,
                    /*extent=*/Value(),
                    /*weights=*/Value(), /*work=*/ValueRange(),
                    /*workFactor=*/1, /*feeds=*/ValueRange(), own...);
}

Value KernelLowering::lowerScalar(it::KernelOp kernel) {
  if (kernel.getOps<it::ForOp>().empty()) {
    Frame inPlace(kernel, nullptr);
    return KernelEmitter(inPlace, kernel, {}).emit();
  }
  return launch<rt::ReduceOp>(kernel, kernel.getType(),
                              kernel.combines(it::Combination::Fold)
                                  ? kernel.getCombinerOfTotal()
                                  : ta::Operator::Any);
}

Value KernelLowering::lower(it::KernelOp kernel) {
  if (isOnGpu(kernel)) {
    auto [name, arguments] = outline(kernel);
    return emitGrid(kernel, name, arguments);
  }
  if (!kernel.getFormat())
    return lowerScalar(kernel);
  if (Value destination = kernel.getDestination()) {
    if (kernel.combines(it::Combination::Accumulate))
      launch<rt::AccumulateOp>(kernel, {}, destination,
                               kernel.getCombinerOrAny());
    else
      launch<rt::LaunchOp>(kernel, {}, destination);
    return destination;
  }

  OpBuilder builder(kernel);
  Value fill = ta::emitConstant(builder, kernel.getLoc(), kernel.getFill());
  ReusePlan plan(kernel);
  return launch<rt::AssembleOp>(
      kernel, kernel.getType(), kernel.getSizes(), fill,
      kernel.assemblesInOrder(), kernel.getCombinerOrAny(), kernel.getShares(),
      kernel.getSharedLevels(), kernel.getLargest(), kernel.getDeferred(),
      plan.patterns.getArrayRef(), plan.values.getArrayRef(),
      plan.numbers.getArrayRef(), plan.repeats, plan.isEntrywise, plan.refill,
      plan.rowLength);
}

namespace {
struct ITToLoops : impl::ITToLoopsBase<ITToLoops> {
  void runOnOperation() override {
    if (failed(verifyStage(getOperation(), Stage::Owned)))
      return signalPassFailure();
    KernelLowering lowering(getOperation());
    for (it::KernelOp kernel : opsIn<it::KernelOp>(getOperation()))
      IRRewriter(kernel).replaceOp(kernel, lowering.lower(kernel));
  }
};
} // namespace
} // namespace halley
