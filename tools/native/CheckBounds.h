// AddressSanitizer for generated code.
#pragma once

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace halley {

/// The checks are calls to the sanitizer's library, which only such a build of
/// the compiler and the runtime has.
inline constexpr bool wantsBoundsChecks = __has_feature(address_sanitizer);

/// Checks each load and store, and each active lane of a masked one.
void addBoundsChecks(llvm::Module &module, llvm::TargetMachine &machine);

} // namespace halley
