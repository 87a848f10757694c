#include "tools/native/Target.h"

#include "tools/native/CheckBounds.h"
#include "tools/native/Optimize.h"
#include "tools/native/Ptx.h"

#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"

#include <mutex>

using namespace llvm;

namespace halley {

void Target::initialize() {
  static std::once_flag initialized;
  std::call_once(initialized, [] {
    InitializeNativeTarget();
    InitializeNativeTargetAsmPrinter();
  });
}

Expected<Target> Target::create(StringRef cpu, bool optimize) {
  initialize();
  auto builder = orc::JITTargetMachineBuilder::detectHost();
  if (!builder)
    return builder.takeError();
  builder->setRelocationModel(Reloc::PIC_)
      .setCodeModel(CodeModel::Small)
      .setCodeGenOptLevel(optimize ? CodeGenOptLevel::Default
                                   : CodeGenOptLevel::None);
  auto machine = builder->createTargetMachine();
  if (machine && cpu != "native") {
    if (!(*machine)->getMCSubtargetInfo()->isCPUStringValid(cpu))
      return createStringError("unknown processor '" + cpu + "'");
    machine = builder->setCPU(cpu.str()).setFeatures("").createTargetMachine();
  }
  if (!machine)
    return machine.takeError();
  return Target(std::move(*machine));
}

unsigned Target::vectorBytes() const {
  if (!machine->getTargetTriple().isX86())
    return 16;
  const MCSubtargetInfo *processor = machine->getMCSubtargetInfo();
  return processor->checkFeatures("+avx512f") ? 64
         : processor->checkFeatures("+avx2")  ? 32
                                              : 16;
}

/// Instructions that LLVM emits only when asked by name, as Halley never does:
/// for the system, caches, threads, cryptography and matrix tiles. Virtual
/// machines and firmware hide many of them.
static bool isNeverUsed(StringRef feature) {
  static constexpr StringLiteral features[] = {
      "aes",       "cldemote",   "clflushopt", "clwb",      "clzero",
      "cmpccxadd", "enqcmd",     "fsgsbase",   "hreset",    "invpcid",
      "kl",        "lwp",        "movdir64b",  "movdiri",   "mwaitx",
      "pclmul",    "pconfig",    "pku",        "prefetchi", "ptwrite",
      "rdpid",     "rdpru",      "rdrnd",      "rdseed",    "rtm",
      "serialize", "sgx",        "sha",        "sha512",    "shstk",
      "sm3",       "sm4",        "tsxldtrk",   "uintr",     "usermsr",
      "vaes",      "vpclmulqdq", "waitpkg",    "wbnoinvd",  "widekl"};
  return is_contained(features, feature) || feature.starts_with("xsave") ||
         feature.starts_with("amx-");
}

std::optional<std::string> Target::missingFeature() const {
  StringMap<bool> host = sys::getHostCPUFeatures();
  for (const SubtargetFeatureKV &feature :
       machine->getMCSubtargetInfo()->getEnabledProcessorFeatures())
    if (auto found = host.find(feature.Key);
        found != host.end() && !found->second && !isNeverUsed(feature.Key))
      return feature.Key;
  return std::nullopt;
}

Expected<std::string> Target::compile(mlir::ModuleOp source,
                                      Output output) const {
  mlir::registerBuiltinDialectTranslation(*source.getContext());
  mlir::registerLLVMDialectTranslation(*source.getContext());
  LLVMContext context;
  std::unique_ptr<Module> module = mlir::translateModuleToLLVMIR(
      source, context, "halley", /*disableVerification=*/true);
  if (!module)
    return createStringError("the module has no translation to LLVM IR");
  module->setTargetTriple(machine->getTargetTriple());
  module->setDataLayout(machine->createDataLayout());
  Expected<std::string> ptx = extractPtx(*module);
  if (!ptx || output == Output::Ptx)
    return ptx;
  optimize(*module, *machine, vectorBytes());
  if (wantsBoundsChecks && output == Output::Object)
    addBoundsChecks(*module, *machine);

  SmallString<0> bytes;
  raw_svector_ostream stream(bytes);
  if (output == Output::IR) {
    stream << *module;
    return std::string(bytes);
  }
  legacy::PassManager passes;
  if (machine->addPassesToEmitFile(passes, stream, nullptr,
                                   output == Output::Object
                                       ? CodeGenFileType::ObjectFile
                                       : CodeGenFileType::AssemblyFile))
    return createStringError("LLVM cannot emit code for this processor");
  passes.run(*module);
  return std::string(bytes);
}

} // namespace halley
