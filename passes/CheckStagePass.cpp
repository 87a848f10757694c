// Fails if the module has an op that does not belong to a stage. The pipeline
// runs this after each stage, so an op that a pass forgot is reported where it
// was left.
//
//   ta.compute, at stage=planned
//   =>  error: 'ta.compute' op must be lowered before stage 'planned'
#include "passes/Passes.h"
#include "passes/support/Stages.h"

namespace halley {
#define GEN_PASS_DEF_CHECKSTAGE
#include "passes/Passes.h.inc"

namespace {
struct CheckStage : impl::CheckStageBase<CheckStage> {
  using CheckStageBase::CheckStageBase;

  void runOnOperation() override {
    llvm::FailureOr<Stage> wanted = parseStage(getOperation(), stage);
    if (failed(wanted) || failed(verifyStage(getOperation(), *wanted)))
      signalPassFailure();
  }
};
} // namespace
} // namespace halley
