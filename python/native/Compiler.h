// The compiler, behind a header that needs none of MLIR's.
#pragma once

#include "runtime/Abi.h"
#include "tools/driver/Signature.h"

#include <memory>

namespace halley::python {

/// One compiled function.
struct Code {
  std::shared_ptr<const void> memory;
  HalleyFunction *function;
};

/// The text of a library. Its functions throw a CompileError.
struct Program {
  std::string name;
  std::string text;

  /// Checks the text, for its functions and its warnings.
  std::pair<std::vector<Signature>, std::string> check() const;
  /// See frontend::inferTarget.
  runtime::TensorType inferTarget() const;
  /// Returns an object file, for `link`.
  std::string compile(const std::string &function, unsigned indexWidth,
                      bool usesGpu) const;
  std::string explain(const std::string &function, unsigned indexWidth,
                      bool usesGpu) const;
};

Code link(const std::string &object, const std::string &function);

/// All that machine code depends on beside its program: the build of the module
/// at `path`, the C library's version and the processor. Empty if the build has
/// no identifier.
std::string identifyCompiler(const std::string &path);

} // namespace halley::python
