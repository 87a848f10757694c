#include "python/native/Compiler.h"

#include "frontend/Infer.h"
#include "tools/driver/Compilation.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/TargetParser/Host.h"

#include <gnu/libc-version.h>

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

std::string Program::compile(const std::string &function, unsigned indexWidth,
                             bool usesGpu) const {
  Compilation compilation = start(*this, indexWidth, usesGpu);
  compilation.keepOnly(function);
  return compilation.emit(Target::Output::Object);
}

std::string Program::explain(const std::string &function, unsigned indexWidth,
                             bool usesGpu) const {
  Compilation compilation = start(*this, indexWidth, usesGpu);
  compilation.keepOnly(function);
  return compilation.explain();
}

Code link(const std::string &object, const std::string &function) {
  LoadedFunction loaded = loadFunction(object, function);
  return {std::make_shared<Jit>(loaded.code), loaded.function};
}

std::string identifyCompiler(const std::string &path) {
  auto file = llvm::expectedToOptional(
      llvm::object::ObjectFile::createObjectFile(path));
  std::string build =
      file ? llvm::toHex(llvm::object::getBuildID(file->getBinary())) : "";
  if (build.empty())
    return "";
  std::vector<llvm::StringRef> features;
  llvm::StringMap<bool> known = llvm::sys::getHostCPUFeatures();
  for (const auto &feature : known)
    if (feature.second)
      features.push_back(feature.first());
  llvm::sort(features);
  return llvm::join_items(' ', build, gnu_get_libc_version(),
                          llvm::sys::getHostCPUName(),
                          llvm::join(features, ","));
}

} // namespace halley::python
