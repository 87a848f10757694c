// Runs the passes one by one, as mlir-opt does.
#include "passes/Passes.h"
#include "passes/Pipeline.h"

#include "mlir/Conversion/Passes.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "mlir/Transforms/Passes.h"

namespace halley {
#define GEN_PASS_REGISTRATION
#include "passes/Passes.h.inc"
} // namespace halley

int main(int argc, char **argv) {
  halley::registerHalleyPasses();
  mlir::registerTransformsPasses();
  mlir::registerSCFToControlFlowPass();
  mlir::registerReconcileUnrealizedCastsPass();
  mlir::DialectRegistry registry;
  halley::registerDialects(registry);
  return mlir::asMainReturnCode(
      mlir::MlirOptMain(argc, argv, "Halley's passes\n", registry));
}
