#include "passes/Pipeline.h"

#include "passes/Explain.h"
#include "passes/Passes.h"

#include "mlir/Conversion/ReconcileUnrealizedCasts/ReconcileUnrealizedCasts.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/Extensions/InlinerExtension.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

#include <cstdlib>

using namespace mlir;

namespace halley {

/// What each statement computes, and where its result's arrays come from.
static void addPlanning(OpPassManager &pm, const PipelineOptions &options) {
  pm.addPass(createKeepTimed());
  pm.addPass(createCanonicalizerPass(
      GreedyRewriteConfig()
          .setUseTopDownTraversal()
          .setRegionSimplificationLevel(GreedySimplifyRegionLevel::Normal)
          .setListener(explainerOfDroppedStatements())));
  if (options.optimize)
    pm.addPass(createFuse());
  pm.addPass(createLimitToSupport());
  pm.addPass(createUpdateInPlace());
  if (options.optimize) {
    pm.addPass(createNumberPatterns());
    pm.addPass(createInferOutputDomain());
  }
  pm.addPass(createPlanStatements({.optimize = options.optimize}));
  // Once more, for the temporaries and their users.
  if (options.optimize)
    pm.addPass(createNumberPatterns());
  pm.addPass(
      createInferOutputDomain({.share = options.optimize, .planned = true}));
  if (options.optimize) {
    pm.addPass(createUseServices());
    pm.addPass(createHoistCopies());
  }
  pm.addPass(createWidenSums());
}

/// In what order it is computed.
static void addIndexTrees(OpPassManager &pm, const PipelineOptions &options) {
  pm.addPass(createTAToIT());
  pm.addPass(createCanonicalizerPass());
  pm.addPass(createPlanAssembly({.optimize = options.optimize}));
  if (options.optimize) {
    pm.addPass(createPartition());
    pm.addPass(createMarkIndependent());
    pm.addPass(createFlatten());
    pm.addPass(createTabulate());
  }
}

/// How.
static void addLoops(OpPassManager &pm, const PipelineOptions &options) {
  pm.addNestedPass<func::FuncOp>(createPlaceOwnership());
  pm.addPass(createITToLoops({.indexWidth = options.indexWidth}));
  OpPassManager &functions = pm.nest<func::FuncOp>();
  functions.addPass(createCanonicalizerPass());
  functions.addPass(createLoopInvariantCodeMotionPass());
  functions.addPass(createCSEPass());
}

static void addVectors(OpPassManager &pm, const PipelineOptions &options) {
  if (options.optimize) {
    pm.addPass(createVectorize({.vectorBytes = options.vectorBytes}));
    pm.addPass(createPrefetch());
    pm.addPass(createStreamStores());
  }
  pm.addPass(createCompensateSums());
}

static void addLLVM(OpPassManager &pm, const PipelineOptions &options) {
  pm.addPass(createSCFToControlFlowPass());
  pm.addPass(createLowerToLLVM({.indexWidth = options.indexWidth}));
  pm.addPass(createReconcileUnrealizedCastsPass());
}

LogicalResult lower(ModuleOp module, Stage stage,
                    const PipelineOptions &options) {
  PassManager pm(module.getContext());
  pm.enableVerifier(std::getenv("HALLEY_VERIFY") != nullptr);
  if (stage >= Stage::IT) {
    // Nothing may be cleaned up before the timed statements are known.
    pm.addPass(createInlinerPass({}, [](OpPassManager &) {}));
    pm.addPass(createSymbolDCEPass());
    OpPassManager &functions = pm.nest<func::FuncOp>();
    addPlanning(functions, options);
    addIndexTrees(functions, options);
  }
  if (stage >= Stage::Loops)
    addLoops(pm, options);
  if (stage >= Stage::Vectors)
    addVectors(pm.nest<func::FuncOp>(), options);
  if (stage >= Stage::LLVM)
    addLLVM(pm, options);
  return pm.run(module);
}

void registerDialects(DialectRegistry &registry) {
  registry
      .insert<ta::TADialect, it::ITDialect, rt::RTDialect, arith::ArithDialect,
              cf::ControlFlowDialect, func::FuncDialect, LLVM::LLVMDialect,
              math::MathDialect, memref::MemRefDialect, scf::SCFDialect,
              vector::VectorDialect>();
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
