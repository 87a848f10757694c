// exp, log and tanh on vectors, by the C library's vector functions.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace halley {

/// LLVM would do this only for vectors of exactly one register, and otherwise
/// calls the scalar function for each lane, as it still does where the C
/// library has no vector function.
void useVectorMath(llvm::Function &function, unsigned vectorBytes);

} // namespace halley
