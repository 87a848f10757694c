#include "passes/llvm/RunnerMain.h"

#include "passes/llvm/Codes.h"
#include "passes/llvm/Emitter.h"

using namespace mlir;

namespace halley {

void addRunnerMain(ModuleOp module, StringRef sourceName, StringRef sourceText,
                   int64_t seed, int64_t precision) {
  ModuleState state(module);
  for (auto global : module.getOps<LLVM::GlobalOp>())
    state.constants[global.getValueAttr()] = global;
  LLVMTypeConverter converter(module.getContext());
  auto builder = OpBuilder::atBlockEnd(module.getBody());
  Emitter e(builder, module.getLoc(), state, converter);

  auto main = LLVM::LLVMFuncOp::create(
      e, "main",
      LLVM::LLVMFunctionType::get(e.getType<LLVM::LLVMVoidType>(), {}));
  e.setInsertionPointToEnd(main.addEntryBlock(e));
  Value status = e.call(
      "halley_main", e.getI32Type(),
      {LLVM::AddressOfOp::create(e, e.pointerType(), entrySymbolOf("main")),
       e.text(sourceName), e.text(sourceText), e.number(seed),
       e.number(precision)});
  Value succeeded =
      LLVM::ICmpOp::create(e, LLVM::ICmpPredicate::eq, status,
                           LLVM::ConstantOp::create(e, e.getI32IntegerAttr(0)));
  Block *done = main.addBlock(), *failing = main.addBlock();
  LLVM::CondBrOp::create(e, succeeded, done, failing);
  e.setInsertionPointToEnd(done);
  LLVM::ReturnOp::create(e, ValueRange());
  e.setInsertionPointToEnd(failing);
  e.call("exit", {}, status);
  LLVM::UnreachableOp::create(e);
}

} // namespace halley
