// Compiles a module in the LLVM dialect as halley would, and runs its main. No
// .ta program can reach outside an array, but a test's own module can.

#include "passes/Pipeline.h"
#include "runtime/Host.h"
#include "tools/native/Jit.h"

#include "mlir/Parser/Parser.h"

using namespace halley;

int main(int argc, char **argv) {
  bool optimize = argc < 2 || llvm::StringRef(argv[1]) != "-O0";
  std::unique_ptr<mlir::MLIRContext> context = makeContext();
  auto module = mlir::parseSourceFile<mlir::ModuleOp>("-", context.get());
  if (!module)
    return 1;
  llvm::ExitOnError orExit;
  Target target = orExit(Target::create("native", optimize));
  Jit code = orExit(
      Jit::load(orExit(target.compile(*module, Target::Output::Object))));
  return runtime::runProgram(orExit(code.find("main")), {});
}
