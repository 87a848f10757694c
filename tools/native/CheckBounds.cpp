#include "tools/native/CheckBounds.h"

#include "tools/native/Analyses.h"

#include "llvm/IR/Module.h"
#include "llvm/Transforms/Instrumentation/AddressSanitizer.h"

using namespace llvm;

namespace halley {

void addBoundsChecks(Module &module, TargetMachine &machine) {
  for (Function &function : module)
    function.addFnAttr(Attribute::SanitizeAddress);
  // Guarding a constant takes a static constructor, which the JIT does not run.
  for (GlobalVariable &constant : module.globals())
    constant.setNoSanitizeMetadata();

  // A call covers every byte of a vector; an inline check, only its two ends.
  AddressSanitizerOptions options{.InstrumentationWithCallsThreshold = 0};
  Analyses analyses(machine);
  AddressSanitizerPass(options, /*UseGlobalGC=*/false,
                       /*UseOdrIndicator=*/false, AsanDtorKind::None,
                       AsanCtorKind::None)
      .run(module, analyses.modules);
}

} // namespace halley
