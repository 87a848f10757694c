// Lowers all that is left to the LLVM dialect. MLIR's own patterns take the
// arithmetic, the arrays and the vectors. A tensor becomes a pointer, and each
// op on tensors a load or a call that runtime/Abi.h describes.
//
//   rt.release %A
//   =>  llvm.call @halley_release(%context, %site, %A)
#include "passes/Passes.h"
#include "passes/llvm/Emitter.h"

#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ComplexToLLVM/ComplexToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/LLVMCommon/ConversionTarget.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVM.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_LOWERTOLLVM
#include "passes/Passes.h.inc"

namespace {
struct LowerToLLVM : impl::LowerToLLVMBase<LowerToLLVM> {
  using LowerToLLVMBase::LowerToLLVMBase;

  void runOnOperation() override {
    LLVMTypeConverter converter(&getContext());
    converter.addConversion([](ta::TensorType type) {
      return LLVM::LLVMPointerType::get(type.getContext());
    });
    RewritePatternSet patterns(&getContext());
    arith::populateArithToLLVMConversionPatterns(converter, patterns);
    cf::populateControlFlowToLLVMConversionPatterns(converter, patterns);
    populateComplexToLLVMConversionPatterns(converter, patterns);
    populateMathToLLVMConversionPatterns(converter, patterns);
    populateFinalizeMemRefToLLVMConversionPatterns(converter, patterns);
    populateVectorToLLVMConversionPatterns(converter, patterns,
                                           /*reassociateFPReductions=*/true);
    ub::populateUBToLLVMConversionPatterns(converter, patterns);

    ModuleState state(getOperation());
    Lowerings lowerings{patterns, converter, state};
    addFunctionLowerings(lowerings);
    addTensorLowerings(lowerings);
    addEffectLowerings(lowerings);
    addKernelLowerings(lowerings);
    addRankLowerings(lowerings);
    addGpuLowerings(lowerings);
    addMathLowerings(lowerings, vectorMath);

    LLVMConversionTarget target(getContext());
    target.addLegalOp<ModuleOp>();
    if (failed(applyFullConversion(getOperation(), target, std::move(patterns),
                                   {.allowPatternRollback = false})))
      signalPassFailure();
  }
};
} // namespace
} // namespace halley
