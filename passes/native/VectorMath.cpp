#include "passes/native/VectorMath.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace halley {

static StringRef scalarNameOf(Intrinsic::ID intrinsic) {
  switch (intrinsic) {
  case Intrinsic::exp:
    return "exp";
  case Intrinsic::log:
    return "log";
  case Intrinsic::tanh:
    return "tanh";
  default:
    return {};
  }
}

/// By x86's vector function ABI, in which a letter names the registers. Null if
/// this machine's C library lacks the function. Looking also loads the library
/// for the JIT; a linker adds it by itself for `-lm`.
static FunctionCallee declare(Module &module, StringRef name, Type *element,
                              unsigned vectorBytes) {
  unsigned lanes = 8 * vectorBytes / element->getScalarSizeInBits();
  char registers = vectorBytes == 64 ? 'e' : vectorBytes == 32 ? 'd' : 'b';
  std::string symbol = formatv("_ZGV{0}N{1}v_{2}{3}", registers, lanes, name,
                               element->isFloatTy() ? "f" : "");
  if (!sys::DynamicLibrary::getPermanentLibrary("libmvec.so.1")
           .getAddressOfSymbol(symbol.c_str()))
    return {};
  Type *type = FixedVectorType::get(element, lanes);
  return module.getOrInsertFunction(symbol, type, type);
}

static Value *callInPieces(IRBuilder<> &builder, FunctionCallee callee,
                           Value *operand) {
  auto lanesOf = [](Type *type) {
    return cast<FixedVectorType>(type)->getNumElements();
  };
  unsigned total = lanesOf(operand->getType());
  unsigned lanes = lanesOf(callee.getFunctionType()->getReturnType());
  SmallVector<Value *> pieces;
  for (unsigned first = 0; first < total; first += lanes) {
    // Spare lanes repeat the last, lest garbage send the call down a slow path.
    SmallVector<int> taken;
    for (unsigned lane = first; lane < first + lanes; ++lane)
      taken.push_back(static_cast<int>(std::min(lane, total - 1)));
    pieces.push_back(builder.CreateCall(
        callee, builder.CreateShuffleVector(operand, taken)));
  }
  return builder.CreateShuffleVector(
      pieces.size() == 1 ? pieces.front() : concatenateVectors(builder, pieces),
      createSequentialMask(0, total, 0));
}

void useVectorMath(Function &function, unsigned vectorBytes) {
  Module &module = *function.getParent();
  if (!module.getTargetTriple().isX86() ||
      !module.getTargetTriple().isOSGlibc())
    return;
  for (Instruction &instruction :
       make_early_inc_range(instructions(function))) {
    auto *call = dyn_cast<IntrinsicInst>(&instruction);
    if (!call || !call->getType()->isVectorTy())
      continue;
    if (StringRef name = scalarNameOf(call->getIntrinsicID()); !name.empty()) {
      IRBuilder<> builder(call);
      FunctionCallee callee =
          declare(module, name, call->getType()->getScalarType(), vectorBytes);
      if (!callee)
        continue;
      call->replaceAllUsesWith(
          callInPieces(builder, callee, call->getOperand(0)));
      call->eraseFromParent();
    }
  }
}

} // namespace halley
