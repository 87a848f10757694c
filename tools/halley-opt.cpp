// Runs the passes one by one, as mlir-opt does.
#include "passes/Passes.h"
#include "passes/Pipeline.h"
#include "passes/support/Statement.h"

#include "mlir/Conversion/Passes.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "mlir/Transforms/Passes.h"

namespace halley {
#define GEN_PASS_REGISTRATION
#include "passes/Passes.h.inc"

namespace {
/// For the test that a Statement holds all that its op does.
struct RoundTrip : mlir::PassWrapper<RoundTrip, mlir::OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(RoundTrip)

  llvm::StringRef getArgument() const override {
    return "test-round-trip-statements";
  }
  void runOnOperation() override {
    rewriteStatements<ta::StatementOp>(
        getOperation(), [](auto &builder, auto &statement, auto &) {
          return emitStatement(builder, statement);
        });
  }
};
} // namespace
} // namespace halley

int main(int argc, char **argv) {
  halley::registerHalleyPasses();
  mlir::PassRegistration<halley::RoundTrip>();
  mlir::registerTransformsPasses();
  mlir::registerSCFToControlFlowPass();
  mlir::registerReconcileUnrealizedCastsPass();
  mlir::DialectRegistry registry;
  halley::registerDialects(registry);
  return mlir::asMainReturnCode(
      mlir::MlirOptMain(argc, argv, "Halley's passes\n", registry));
}
