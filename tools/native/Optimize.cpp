#include "tools/native/Optimize.h"

#include "tools/native/Analyses.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/LoopRotation.h"
#include "llvm/Transforms/Scalar/LowerExpectIntrinsic.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"

using namespace llvm;

namespace halley {

static FunctionPassManager kernelPasses() {
  FunctionPassManager passes;
  passes.addPass(LowerExpectIntrinsicPass());
  passes.addPass(EarlyCSEPass());
  passes.addPass(SimplifyCFGPass());
  LoopPassManager loops;
  loops.addPass(LoopRotatePass());
  loops.addPass(LICMPass(LICMOptions()));
  passes.addPass(
      createFunctionToLoopPassAdaptor(std::move(loops), /*UseMemorySSA=*/true));
  passes.addPass(InstCombinePass());
  passes.addPass(ADCEPass());
  passes.addPass(SimplifyCFGPass());
  return passes;
}

/// Whether an entry is present follows no pattern, but x86's back end makes a
/// branch of a choice between reals, or of one that could skip a load.
static void keepSelectsBranchless(Function &function) {
  MDNode *unpredictable =
      MDBuilder(function.getContext()).createUnpredictable();
  for (Instruction &instruction :
       make_early_inc_range(instructions(function))) {
    auto *select = dyn_cast<SelectInst>(&instruction);
    if (!select || isa<FCmpInst>(select->getCondition()))
      continue;
    Type *type = select->getType();
    if (type->isFloatingPointTy()) {
      IRBuilder<> builder(select);
      Type *bits = builder.getIntNTy(type->getScalarSizeInBits());
      auto *whole = builder.Insert(SelectInst::Create(
          select->getCondition(),
          builder.CreateBitCast(select->getTrueValue(), bits),
          builder.CreateBitCast(select->getFalseValue(), bits)));
      select->replaceAllUsesWith(builder.CreateBitCast(whole, type));
      std::exchange(select, whole)->eraseFromParent();
    }
    select->setMetadata(LLVMContext::MD_unpredictable, unpredictable);
  }
}

void optimize(Module &module, TargetMachine &machine, unsigned vectorBytes) {
  if (machine.getOptLevel() == CodeGenOptLevel::None)
    return;
  Analyses analyses(machine);
  FunctionPassManager passes = kernelPasses();
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    if (!function.hasLocalLinkage()) {
      // A program's own code only calls kernels and sweeps, so it is compiled
      // quickly.
      EarlyCSEPass().run(function, analyses.functions);
      // Each branch for a select would split, and so copy, a long block.
      keepSelectsBranchless(function);
      function.addFnAttr(Attribute::OptimizeNone);
      function.addFnAttr(Attribute::NoInline);
      continue;
    }
    // Otherwise some processors split 512-bit vectors in two.
    function.addFnAttr("prefer-vector-width", std::to_string(8 * vectorBytes));
    passes.run(function, analyses.functions);
    keepSelectsBranchless(function);
  }
}

} // namespace halley
