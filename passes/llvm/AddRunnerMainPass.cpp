// Adds a `void main()` that runs the program and exits if it fails, so that
// mlir-runner can run the module without the compiler. The source goes along,
// for error messages.
//
//   llvm.func @halley_entry_main
//   =>  llvm.func @main() { llvm.call @halley_main(@halley_entry_main, ...) }
#include "passes/Passes.h"
#include "passes/llvm/Codes.h"
#include "passes/llvm/Emitter.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_ADDRUNNERMAIN
#include "passes/Passes.h.inc"

namespace {
struct AddRunnerMain : impl::AddRunnerMainBase<AddRunnerMain> {
  using AddRunnerMainBase::AddRunnerMainBase;
  void runOnOperation() override;
};
} // namespace

void AddRunnerMain::runOnOperation() {
  ModuleOp module = getOperation();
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
