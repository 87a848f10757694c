// Compiled code, loaded into this process.
#pragma once

#include "runtime/Abi.h"
#include "tools/native/Target.h"

namespace llvm::orc {
class LLJIT;
} // namespace llvm::orc

namespace halley {

/// Its functions can be called for as long as it, or a copy, lives.
class Jit {
public:
  /// `object` is from Target::compile, for this processor.
  static llvm::Expected<Jit> load(llvm::StringRef object);

  /// The code of a `def`.
  llvm::Expected<HalleyFunction *> find(llvm::StringRef name) const;

private:
  explicit Jit(std::shared_ptr<llvm::orc::LLJIT> jit) : jit(std::move(jit)) {}

  std::shared_ptr<llvm::orc::LLJIT> jit;
};

} // namespace halley
