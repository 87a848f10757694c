#include "tools/native/Ptx.h"

#include "passes/llvm/Codes.h"
#include "runtime/gpu/device/Grid.h"
#include "tools/native/Analyses.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Linker/Linker.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/IPO/AlwaysInliner.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/Utils/Cloning.h"

#include <mutex>

using namespace llvm;

namespace halley {

static const unsigned char kernelSupport[] = {
#embed HALLEY_DEVICE_KERNELS
};
static const unsigned char mathLibrary[] = {
#embed HALLEY_DEVICE_MATH
};

static bool isDeviceKernel(const GlobalValue *value) {
  return isa<Function>(value) && value->getSection() == deviceSection;
}

/// PTX allows no dot in a name, and a label may have any character.
static std::string entryNameOf(const Function &kernel, size_t number) {
  std::string name = kernel.getName().str() + "_" + std::to_string(number);
  std::ranges::replace_if(name, std::not_fn(isAlnum), '_');
  return name;
}

static std::unique_ptr<TargetMachine> makeDeviceMachine() {
  static std::once_flag initialized;
  std::call_once(initialized, [] {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
  });
  Triple triple("nvptx64-nvidia-cuda");
  std::string unused;
  return std::unique_ptr<TargetMachine>(
      TargetRegistry::lookupTarget(triple, unused)
          ->createTargetMachine(triple, "sm_75", "+ptx63", {}, std::nullopt));
}

/// The Grid comes by value, and each thread changes a copy of its own.
static void makeEntry(Function &kernel, const std::string &name) {
  IRBuilder<> builder(&kernel.front().front());
  Type *grid = ArrayType::get(builder.getInt64Ty(),
                              sizeof(runtime::gpu::Grid) / sizeof(int64_t));
  Align alignment(alignof(runtime::gpu::Grid));
  Value *copy = builder.CreateAlloca(grid);
  kernel.getArg(0)->replaceAllUsesWith(copy);
  builder.CreateMemCpy(copy, alignment, kernel.getArg(0), alignment,
                       sizeof(runtime::gpu::Grid));
  kernel.addParamAttrs(0, AttrBuilder(kernel.getContext())
                              .addByValAttr(grid)
                              .addAlignmentAttr(alignment));
  kernel.setName(name);
  kernel.setSection("");
  kernel.setLinkage(GlobalValue::ExternalLinkage);
  kernel.setCallingConv(CallingConv::PTX_Kernel);
}

/// The back end has no `pow` or `atan2`, and makes an inexact formula of
/// `frem`.
static StringRef functionFor(const Instruction &instruction) {
  if (const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction))
    return intrinsic->getIntrinsicID() == Intrinsic::pow     ? "pow"
           : intrinsic->getIntrinsicID() == Intrinsic::atan2 ? "atan2"
                                                             : "";
  return instruction.getOpcode() == Instruction::FRem ? "fmod" : "";
}

static void callLibraryForArithmetic(Function &kernel) {
  for (Instruction &instruction : make_early_inc_range(instructions(kernel))) {
    StringRef name = functionFor(instruction);
    if (name.empty())
      continue;
    Type *type = instruction.getType();
    FunctionCallee callee = kernel.getParent()->getOrInsertFunction(
        name.str() + (type->isFloatTy() ? "f" : ""), type, type, type);
    instruction.replaceAllUsesWith(
        IRBuilder<>(&instruction)
            .CreateCall(callee, {instruction.getOperand(0),
                                 instruction.getOperand(1)}));
    instruction.eraseFromParent();
  }
}

/// Everything is to be inlined, so that a kernel's state stays in registers.
static Error linkLibraries(Module &device) {
  for (Function &function : make_early_inc_range(device))
    if (function.isDeclaration() && function.use_empty())
      function.eraseFromParent();
    else if (function.isDeclaration() && !function.isIntrinsic() &&
             !function.getName().starts_with("halley_"))
      function.setName("halley_" + function.getName());
  for (ArrayRef<unsigned char> bitcode :
       {ArrayRef(kernelSupport), ArrayRef(mathLibrary)}) {
    auto library = getLazyBitcodeModule({toStringRef(bitcode), "library"},
                                        device.getContext());
    if (!library)
      return library.takeError();
    if (Linker::linkModules(device, std::move(*library),
                            Linker::LinkOnlyNeeded))
      return createStringError("the GPU's library cannot be linked");
  }
  for (GlobalVariable &variable : device.globals())
    variable.setLinkage(GlobalValue::InternalLinkage);
  for (Function &function : device) {
    if (function.isDeclaration() && !function.isIntrinsic())
      return createStringError("the GPU has no " + function.getName());
    function.setConvergent();
    if (function.isDeclaration() ||
        function.getCallingConv() == CallingConv::PTX_Kernel)
      continue;
    function.setLinkage(GlobalValue::InternalLinkage);
    function.removeFnAttr(Attribute::NoInline);
    function.addFnAttr(Attribute::AlwaysInline);
  }
  return Error::success();
}

static Expected<std::string> compileForDevice(const Module &module,
                                              ArrayRef<Function *> kernels) {
  ValueToValueMapTy copies;
  std::unique_ptr<Module> device =
      CloneModule(module, copies, [](const GlobalValue *value) {
        return isDeviceKernel(value) || isa<GlobalVariable>(value);
      });
  std::unique_ptr<TargetMachine> machine = makeDeviceMachine();
  device->setTargetTriple(machine->getTargetTriple());
  device->setDataLayout(machine->createDataLayout());
  for (auto [number, kernel] : enumerate(kernels)) {
    auto &copy = *cast<Function>(copies[kernel]);
    makeEntry(copy, entryNameOf(*kernel, number));
    callLibraryForArithmetic(copy);
  }
  if (Error error = linkLibraries(*device))
    return error;

  Analyses analyses(*machine);
  ModulePassManager optimization;
  optimization.addPass(AlwaysInlinerPass());
  optimization.addPass(GlobalDCEPass());
  optimization.addPass(
      analyses.builder.buildPerModuleDefaultPipeline(OptimizationLevel::O1));
  optimization.run(*device, analyses.modules);

  SmallString<0> ptx;
  raw_svector_ostream stream(ptx);
  legacy::PassManager emission;
  if (machine->addPassesToEmitFile(emission, stream, nullptr,
                                   CodeGenFileType::AssemblyFile))
    return createStringError("LLVM cannot emit PTX");
  emission.run(*device);
  return std::string(ptx);
}

Expected<std::string> extractPtx(Module &module) {
  auto kernels = filter_to_vector(make_pointer_range(module), isDeviceKernel);
  if (kernels.empty())
    return "";
  Expected<std::string> ptx = compileForDevice(module, kernels);
  if (!ptx)
    return ptx;

  auto define = [&](Constant *contents, bool isConstant) {
    return new GlobalVariable(module, contents->getType(), isConstant,
                              GlobalValue::PrivateLinkage, contents);
  };
  auto text = [&](StringRef text) {
    return define(ConstantDataArray::getString(module.getContext(), text),
                  true);
  };
  Constant *null = Constant::getNullValue(kernels.front()->getType());
  Constant *source = text(*ptx), *handle = define(null, false);
  for (auto [number, kernel] : enumerate(kernels)) {
    kernel->replaceAllUsesWith(
        define(ConstantStruct::getAnon(
                   {source, handle, text(entryNameOf(*kernel, number)), null}),
               false));
    kernel->eraseFromParent();
  }
  return ptx;
}

} // namespace halley
