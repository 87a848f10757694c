#include "python/native/Compiler.h"

#include "frontend/Infer.h"
#include "tools/driver/Compilation.h"

namespace halley::python {

static Compilation start(const Program &program, unsigned indexWidth,
                         bool usesGpu) {
  return Compilation({program.name, program.text},
                     {.isLibrary = true, .polls = true},
                     {.indexWidth = indexWidth, .usesGpu = usesGpu});
}

std::pair<std::vector<Signature>, std::string> Program::check() const {
  Compilation compilation =
      start(*this, CodeOptions().indexWidth, /*usesGpu=*/false);
  return {compilation.signatures(), compilation.warnings()};
}

runtime::TensorType Program::inferTarget() const {
  std::unique_ptr<mlir::MLIRContext> context = makeContext();
  std::string report;
  llvm::raw_string_ostream stream(report);
  mlir::Type type = frontend::inferTarget({name, text}, *context, stream);
  if (!type)
    throw CompileError(report);
  return hostTypeOf(type);
}

Code Program::compile(const std::string &function, unsigned indexWidth,
                      bool usesGpu) const {
  Compilation compilation = start(*this, indexWidth, usesGpu);
  compilation.keepOnly(function);
  LoadedFunction loaded = compilation.load(function);
  return {std::make_shared<Jit>(loaded.code), loaded.function};
}

std::string Program::explain(const std::string &function, unsigned indexWidth,
                             bool usesGpu) const {
  Compilation compilation = start(*this, indexWidth, usesGpu);
  compilation.keepOnly(function);
  return compilation.explain();
}

} // namespace halley::python
