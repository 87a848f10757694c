// Runs the rest of the pipeline, from whatever stage the module is at. The IR
// holds all that the passes need, so what `halley` prints can be taken up again
// here.
//
//   it.kernel { it.for ... }
//   =>  llvm.func @line3.y(...) { ... }
#include "passes/Passes.h"
#include "passes/Pipeline.h"

namespace halley {
#define GEN_PASS_DEF_LOWER
#include "passes/Passes.h.inc"

namespace {
struct Lower : impl::LowerBase<Lower> {
  using LowerBase::LowerBase;

  void getDependentDialects(mlir::DialectRegistry &registry) const override {
    registerDialects(registry);
  }

  void runOnOperation() override {
    llvm::FailureOr<Stage> last = parseStage(getOperation(), to);
    if (failed(last))
      return signalPassFailure();
    mlir::OpPassManager pm(mlir::ModuleOp::getOperationName());
    addStages(pm, stageOf(getOperation()), *last, {.optimize = optimize});
    if (failed(runPipeline(pm, getOperation())))
      signalPassFailure();
  }
};
} // namespace
} // namespace halley
