// One program on its way from text to code, for the command and for Python.
#pragma once

#include "frontend/Frontend.h"
#include "passes/Pipeline.h"
#include "runtime/Host.h"
#include "tools/driver/CompileError.h"
#include "tools/driver/Signature.h"
#include "tools/native/Jit.h"

namespace halley {

struct CodeOptions {
  bool optimize = true;
  unsigned indexWidth = 32;
  std::string cpu = "native";
  bool usesGpu = false, usesRanks = false;
  /// MLIR's own reports, on standard error.
  bool printsEachPass = false, printsTiming = false;
};

struct LoadedFunction {
  Jit code;
  HalleyFunction *function;
};

/// From an object that was emitted for this processor.
LoadedFunction loadFunction(llvm::StringRef object, llvm::StringRef name);

/// A scalar's type has rank 0.
runtime::TensorType hostTypeOf(mlir::Type type);

/// Any step may throw a CompileError.
class Compilation {
public:
  Compilation(const frontend::Source &source, const frontend::Options &language,
              const CodeOptions &options);

  const std::string &warnings() const { return diagnostics; }
  /// Of each `def`, in a library.
  std::vector<Signature> signatures() const;
  /// Leaves out the code of every other function.
  void keepOnly(llvm::ArrayRef<std::string> names);

  // Each of these uses the program up.

  mlir::ModuleOp lowerTo(Stage stage);
  /// The LLVM dialect, with a `main` for mlir-runner.
  mlir::ModuleOp lowerForRunner(const runtime::RunOptions &run);
  std::string explain();
  std::string emit(Target::Output output);
  /// An object, which must be able to run on this processor.
  std::string emitToRun();
  LoadedFunction load(llvm::StringRef name);

private:
  mlir::ModuleOp
  runPasses(llvm::function_ref<void(mlir::PassManager &)> addPasses);

  std::string sourceName, sourceText;
  CodeOptions options;
  Target target;
  std::unique_ptr<mlir::MLIRContext> context = makeContext();
  mlir::OwningOpRef<mlir::ModuleOp> module;
  std::string diagnostics;
};

} // namespace halley
