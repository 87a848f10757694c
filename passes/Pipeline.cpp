#include "passes/Pipeline.h"

#include "passes/Passes.h"
#include "passes/support/Explain.h"

#include "mlir/Conversion/ReconcileUnrealizedCasts/ReconcileUnrealizedCasts.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/Extensions/InlinerExtension.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;

namespace halley {

/// What each statement computes, and where its result's arrays come from.
static void addPlanning(OpPassManager &module, const PipelineOptions &options) {
  // Nothing may be cleaned up before the timed work is kept.
  module.addPass(createInlinerPass({}, [](OpPassManager &) {}));
  module.addPass(createSymbolDCEPass());
  OpPassManager &pm = module.nest<func::FuncOp>();
  pm.addPass(createDifferentiate());
  pm.addPass(createKeepTimed());
  pm.addPass(createCanonicalizerPass(
      GreedyRewriteConfig()
          .setUseTopDownTraversal()
          .setRegionSimplificationLevel(GreedySimplifyRegionLevel::Normal)
          .setListener(explainerOfDroppedStatements())));
  if (options.optimize) {
    pm.addPass(createHoistChecks());
    pm.addPass(createDropEmpty());
    pm.addPass(createFuse());
  }
  pm.addPass(createLimitToSupport());
  if (options.optimize) {
    pm.addPass(createSplitArgReductions());
    pm.addPass(createFindNetworks());
  }
  pm.addPass(createUpdateInPlace());
  if (options.optimize) {
    pm.addPass(createNumberPatterns());
    pm.addPass(createInferOutputDomain());
  }
  pm.addPass(createPlanStatements({.optimize = options.optimize}));
  // Once more, for the temporaries and their users.
  if (options.optimize)
    pm.addPass(createNumberPatterns());
  pm.addPass(createInferOutputDomain({.share = options.optimize}));
  if (options.optimize) {
    pm.addPass(createUseServices());
    pm.addPass(createHoistCopies());
  }
  pm.addPass(createWeigh());
  pm.addPass(createWidenSums());
  pm.addPass(createDistribute());
}

/// In what order it is computed, and then how threads share that work.
static void addTrees(OpPassManager &pm, const PipelineOptions &options) {
  pm.addPass(createTAToIT());
  pm.addPass(createCanonicalizerPass());
  pm.addPass(createPlanAssembly({.optimize = options.optimize}));
  pm.addPass(createPlace());
  if (options.optimize) {
    pm.addPass(createMarkParallel());
    pm.addPass(createPartition());
    pm.addPass(createFeed());
    pm.addPass(createFlatten());
    pm.addPass(createTabulate());
    pm.addPass(createMarkReuse());
    pm.addPass(createMarkUniform());
  }
  pm.addPass(createMapThreads({.optimize = options.optimize}));
}

/// How.
static void addLoops(OpPassManager &module, const PipelineOptions &options) {
  module.addPass(createITToLoops());
  if (options.optimize)
    module.addPass(createFormSweeps());
  OpPassManager &pm = module.nestAny();
  pm.addPass(createSplitComplex());
  pm.addPass(createCanonicalizerPass());
  pm.addPass(createLoopInvariantCodeMotionPass());
  // On the loads of a long program, this would take quadratic time.
  module.addNestedPass<rt::KernelOp>(createCSEPass());
  module.addNestedPass<func::FuncOp>(createFetch());
}

static void addVectors(OpPassManager &pm, const PipelineOptions &options) {
  if (options.optimize) {
    pm.addPass(createSplitInterior());
    pm.addPass(createVectorize());
    pm.addPass(createPrefetch());
    pm.addPass(createStreamStores());
  }
  pm.addPass(createCompensateSums());
}

static void addLLVM(OpPassManager &pm, const PipelineOptions &options) {
  // To undo a split of a block, it would list all the ops that follow.
  pm.addPass(createSCFToControlFlowPass({.allowPatternRollback = false}));
  pm.addPass(createLowerToLLVM({.vectorMath = options.hasVectorMath}));
  pm.addPass(createReconcileUnrealizedCastsPass());
}

static void addStage(OpPassManager &pm, Stage stage,
                     const PipelineOptions &options) {
  switch (stage) {
  case Stage::TA:
    return;
  case Stage::Planned:
    return addPlanning(pm, options);
  case Stage::Trees:
    return addTrees(pm.nest<func::FuncOp>(), options);
  case Stage::Owned:
    pm.addNestedPass<func::FuncOp>(createPlaceOwnership());
    return pm.addNestedPass<func::FuncOp>(createSettleAppends());
  case Stage::Loops:
    return addLoops(pm, options);
  case Stage::Vectors:
    return addVectors(pm.nestAny(), options);
  case Stage::LLVM:
    return addLLVM(pm, options);
  }
}

void addStages(OpPassManager &pm, Stage from, Stage to,
               const PipelineOptions &options) {
  for (int stage = llvm::to_underlying(from) + 1;
       std::cmp_less_equal(stage, llvm::to_underlying(to)); ++stage) {
    addStage(pm, static_cast<Stage>(stage), options);
    pm.addPass(createCheckStage({.stage = stageNames[stage].str()}));
  }
}

void registerDialects(DialectRegistry &registry) {
  registry.insert<ta::TADialect, it::ITDialect, rt::RTDialect,
                  arith::ArithDialect, cf::ControlFlowDialect,
                  complex::ComplexDialect, func::FuncDialect, LLVM::LLVMDialect,
                  math::MathDialect, memref::MemRefDialect, scf::SCFDialect,
                  ub::UBDialect, vector::VectorDialect>();
  func::registerInlinerExtension(registry);
}

std::unique_ptr<MLIRContext> makeContext() {
  DialectRegistry registry;
  registerDialects(registry);
  auto context =
      std::make_unique<MLIRContext>(registry, MLIRContext::Threading::DISABLED);
  context->loadDialect<ta::TADialect, func::FuncDialect, scf::SCFDialect>();
  return context;
}

} // namespace halley
