// LLVM's part of the optimisation.
#pragma once

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace halley {

/// Loops arrive vectorised and with their invariants hoisted, so a few scalar
/// passes do all that LLVM's usual pipelines would, in a fraction of the time.
void optimize(llvm::Module &module, llvm::TargetMachine &machine,
              unsigned vectorBytes);

} // namespace halley
