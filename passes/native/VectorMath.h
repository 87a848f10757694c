// exp, log and tanh on vectors, by the C library's vector functions.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace halley {

/// The linker adds it by itself for `-lm`.
inline constexpr const char *vectorMathLibrary = "libmvec.so.1";
inline constexpr const char *vectorMathPrefix = "_ZGV";

/// LLVM would do this only for vectors of exactly one register, and otherwise
/// calls the scalar function for each lane.
void useVectorMath(llvm::Function &function, unsigned vectorBytes);

} // namespace halley
