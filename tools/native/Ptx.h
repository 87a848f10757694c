// From a module's GPU kernels to PTX, NVIDIA's portable assembly.
#pragma once

#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"

namespace halley {

/// Takes the kernels out of `module`, and leaves a HalleyDeviceKernel in place
/// of each. Gives their PTX, which is empty if there are none.
llvm::Expected<std::string> extractPtx(llvm::Module &module);

} // namespace halley
