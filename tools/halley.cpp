// The compiler's command: text to ta, ta to machine code, and then the run.
#include "frontend/Frontend.h"
#include "passes/Explain.h"
#include "passes/Pipeline.h"
#include "passes/llvm/RunnerMain.h"
#include "passes/native/Jit.h"
#include "tools/CommandLine.h"

#include "mlir/IR/Diagnostics.h"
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

static int failInternally(const llvm::Twine &cause) {
  return fail(Failure, "a fault in the compiler, not in the program; please "
                       "report it, and try -O0 meanwhile: " +
                           cause);
}

static Stage lastStageOf(Action action) {
  switch (action) {
  case Action::EmitTA:
    return Stage::TA;
  case Action::EmitIT:
    return Stage::IT;
  case Action::EmitLoops:
    return Stage::Loops;
  case Action::Explain:
    return Stage::Vectors;
  default:
    return Stage::LLVM;
  }
}

static int printCode(mlir::ModuleOp module, const Target &target,
                     Target::Output output) {
  llvm::Expected<std::string> code = target.compile(module, output);
  if (!code)
    return failInternally(toString(code.takeError()));
  outs() << *code;
  return Success;
}

static int run(mlir::ModuleOp module, const Target &target,
               const runtime::RunOptions &options) {
  llvm::Expected<Jit> jit = Jit::load(module, target);
  llvm::Expected<HalleyFunction *> main =
      jit ? jit->find("main") : jit.takeError();
  return main ? runtime::runProgram(*main, options)
              : failInternally(toString(main.takeError()));
}

static int compile(mlir::ModuleOp module, const Request &request) {
  llvm::Expected<Target> target = Target::create(request.cpu, request.optimize);
  if (!target)
    return fail(WrongCall, toString(target.takeError()));
  std::optional<Explanation> explanation;
  if (request.action == Action::Explain)
    explanation.emplace(*module.getContext());
  std::string problems;
  mlir::ScopedDiagnosticHandler handler(
      module.getContext(),
      [&](mlir::Diagnostic &problem) { problems += problem.str(); });
  if (failed(lower(module, lastStageOf(request.action),
                   {.optimize = request.optimize,
                    .indexWidth = request.indexWidth,
                    .vectorBytes = target->vectorBytes(),
                    .keepUnused = explanation.has_value()})))
    return failInternally(problems);

  const runtime::RunOptions &options = request.run;
  if (request.action == Action::Run)
    return run(module, *target, options);
  if (request.action == Action::EmitLLVM)
    return printCode(module, *target, Target::Output::IR);
  if (request.action == Action::EmitAssembly)
    return printCode(module, *target, Target::Output::Assembly);
  if (request.action == Action::EmitLLVMDialect)
    addRunnerMain(module, options.sourceName, options.sourceText, options.seed,
                  options.precision);
  if (explanation)
    explanation->print(options.sourceText, outs());
  else
    outs() << module << '\n';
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
    return frontend::printSyntaxTree(source, outs(), errs()) ? Success : Failure;

  std::unique_ptr<mlir::MLIRContext> context = makeContext();
  std::string diagnostics;
  llvm::raw_string_ostream stream(diagnostics);
  frontend::Translation translation =
      frontend::translate(source,
                          {.settings = request.settings, .inputs = request.run.inputs,
                           .marksStatements = request.run.printsStatistics},
                          *context, stream);
  if (request.showsWarnings || !translation.module)
    errs() << diagnostics;
  if (!translation.module)
    return translation.isWrongCall ? WrongCall : Failure;
  request.run.sourceName = source.name;
  request.run.sourceText = source.text;
  return compile(*translation.module, request);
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
  } catch (const std::bad_alloc &) {
    exitWithoutMemory(nullptr, nullptr, false);
  }
  outs().flush();
  if (std::error_code error = outs().error())
    status = fail(Failure, "cannot write to standard output: " + error.message());
  outs().clear_error();
  errs().clear_error();
  return status;
}
