// The compiler's command: text to ta, ta to machine code, and then the run.
#include "passes/llvm/RunnerMain.h"
#include "tools/CommandLine.h"
#include "tools/driver/Compilation.h"
#include "tools/library/Library.h"

#include "llvm/Support/MemoryBuffer.h"

#include <csignal>
#include <cstdlib>

using namespace halley;
using llvm::errs;
using llvm::outs;

static int fail(ExitStatus status, const llvm::Twine &cause) {
  errs() << "halley: error: " << cause << '\n';
  return status;
}

static void printForRunner(Compilation &compilation,
                           const runtime::RunOptions &options) {
  mlir::ModuleOp module = compilation.lowerTo(Stage::LLVM);
  addRunnerMain(module, options.sourceName, options.sourceText, options.seed,
                options.precision);
  outs() << module << '\n';
}

static void emitLibrary(Compilation &compilation, const Request &request) {
  Library library{.sourceName = request.run.sourceName,
                  .sourceText = request.run.sourceText,
                  .functions = compilation.signatures()};
  compilation.keepOnly(llvm::map_to_vector(
      library.functions, [](const Signature &each) { return each.name; }));
  library.object = compilation.emit(Target::Output::Object);
  writeLibrary(library, request.output);
}

static int perform(Compilation &compilation, const Request &request) {
  switch (request.action) {
  case Action::Run:
    return runtime::runProgram(compilation.load("main").function, request.run);
  case Action::EmitAst:
    llvm_unreachable("the syntax tree is printed without compiling");
  case Action::EmitTA:
    outs() << compilation.lowerTo(Stage::TA) << '\n';
    break;
  case Action::EmitIT:
    outs() << compilation.lowerTo(Stage::IT) << '\n';
    break;
  case Action::EmitLoops:
    outs() << compilation.lowerTo(Stage::Loops) << '\n';
    break;
  case Action::EmitLLVMDialect:
    printForRunner(compilation, request.run);
    break;
  case Action::EmitLLVM:
    outs() << compilation.emit(Target::Output::IR);
    break;
  case Action::EmitAssembly:
    outs() << compilation.emit(Target::Output::Assembly);
    break;
  case Action::EmitLibrary:
    emitLibrary(compilation, request);
    break;
  case Action::Explain:
    outs() << compilation.explain();
    break;
  }
  return Success;
}

static int translate(Request request) {
  auto file = llvm::MemoryBuffer::getFileOrSTDIN(request.program);
  if (!file)
    return fail(Failure, "cannot read the program '" + request.program +
                             "': " + file.getError().message());
  frontend::Source source{(*file)->getBufferIdentifier().str(),
                          (*file)->getBuffer().str()};
  if (request.action == Action::EmitAst)
    return frontend::printSyntaxTree(source, outs(), errs()) ? Success
                                                             : Failure;

  request.run.sourceName = source.name;
  request.run.sourceText = source.text;
  Compilation compilation(source,
                          {.settings = request.settings,
                           .inputs = request.run.inputs,
                           .isLibrary = request.action == Action::EmitLibrary,
                           .marksStatements = request.run.printsStatistics},
                          {.optimize = request.optimize,
                           .indexWidth = request.indexWidth,
                           .cpu = request.cpu});
  if (request.showsWarnings)
    errs() << compilation.warnings();
  return perform(compilation, request);
}

/// LLVM is built without exceptions, so it cannot be unwound through.
[[noreturn]] static void exitWithoutMemory(void *, const char *, bool) {
  std::_Exit(fail(Failure, "out of memory while compiling"));
}

int main(int argc, char **argv) {
  std::variant<Request, ExitStatus> parsed = parseCommandLine(argc, argv);
  if (const auto *status = std::get_if<ExitStatus>(&parsed))
    return *status;
  for (int signal : {SIGPIPE, SIGXFSZ})
    std::signal(signal, SIG_IGN);
  llvm::install_bad_alloc_error_handler(exitWithoutMemory);
  int status = Success;
  try {
    status = translate(std::move(*std::get_if<Request>(&parsed)));
  } catch (const CompileError &error) {
    errs() << error.what();
    status = error.isWrongCall ? WrongCall : Failure;
  } catch (const std::bad_alloc &) {
    exitWithoutMemory(nullptr, nullptr, false);
  }
  outs().flush();
  if (std::error_code error = outs().error())
    status =
        fail(Failure, "cannot write to standard output: " + error.message());
  outs().clear_error();
  errs().clear_error();
  return status;
}
