// From the LLVM dialect to machine code.
#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <optional>
#include <string>

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace halley {

class Target {
public:
  enum class Output : uint8_t { IR, Assembly, Object, Ptx };

  /// Makes this processor's back end known to LLVM, once.
  static void initialize();
  /// `cpu` is a name that LLVM knows, or "native" for this processor.
  static llvm::Expected<Target> create(llvm::StringRef cpu, bool optimize);

  unsigned vectorBytes() const;
  /// An instruction set that the code may use but this processor lacks, if any.
  std::optional<std::string> missingFeature() const;

  /// Optimises a module in the LLVM dialect. Objects are position-independent.
  llvm::Expected<std::string> compile(mlir::ModuleOp module,
                                      Output output) const;

private:
  explicit Target(std::shared_ptr<llvm::TargetMachine> machine)
      : machine(std::move(machine)) {}

  std::shared_ptr<llvm::TargetMachine> machine;
};

} // namespace halley
