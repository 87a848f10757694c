// The compiler's command: text to ta, ta to machine code, and then the run.
#include "tools/CommandLine.h"
#include "tools/Exhaustion.h"
#include "tools/Job.h"
#include "tools/ProgramFile.h"
#include "tools/driver/Compilation.h"
#include "tools/library/Library.h"

using namespace halley;
using llvm::errs;
using llvm::outs;

static int run(Compilation &compilation, const runtime::RunOptions &options) {
  LoadedFunction main = compilation.load("main");
  leaveMemoryToRuntime();
  return runtime::runProgram(main.function, options);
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

static int perform(Compilation &compilation, const Request &request, Job &job) {
  switch (request.action) {
  case Action::Run:
    return request.usesRanks
               ? job.lead(compilation, request.run, request.cpu == "native")
               : run(compilation, request.run);
  case Action::EmitAst:
    llvm_unreachable("the syntax tree is printed without compiling");
  case Action::EmitTA:
    outs() << compilation.lowerTo(Stage::TA) << '\n';
    break;
  case Action::EmitIT:
    outs() << compilation.lowerTo(Stage::Trees) << '\n';
    break;
  case Action::EmitLoops:
    outs() << compilation.lowerTo(Stage::Loops) << '\n';
    break;
  case Action::EmitLLVMDialect:
    outs() << compilation.lowerForRunner(request.run) << '\n';
    break;
  case Action::EmitLLVM:
    outs() << compilation.emit(Target::Output::IR);
    break;
  case Action::EmitAssembly:
    outs() << compilation.emit(request.usesGpu ? Target::Output::Ptx
                                               : Target::Output::Assembly);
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

static int translate(Request request, Job &job) {
  frontend::Source source = readProgram(request.program);
  if (request.action == Action::EmitAst)
    return frontend::printSyntaxTree(source, outs(), errs()) ? Success
                                                             : Failure;

  request.run.sourceName = source.name;
  request.run.sourceText = source.text;
  request.run.sourcePath =
      request.program == "-" ? "/dev/stdin" : request.program;
  Compilation compilation(source,
                          {.settings = request.settings,
                           .inputs = request.run.inputs,
                           .isLibrary = request.action == Action::EmitLibrary,
                           .marksStatements = request.run.printsStatistics},
                          {.optimize = request.optimize,
                           .indexWidth = request.indexWidth,
                           .cpu = request.cpu,
                           .usesGpu = request.usesGpu,
                           .usesRanks = request.usesRanks,
                           .printsEachPass = request.printsEachPass,
                           .printsTiming = request.printsTiming});
  if (request.showsWarnings)
    errs() << compilation.warnings();
  return perform(compilation, request, job);
}

static int report(const CompileError &error) {
  errs() << error.what();
  return error.isWrongCall ? WrongCall : Failure;
}

static int respond(std::span<char *> arguments, Job &job) try {
  std::variant<Request, Answer> parsed =
      parseCommandLine(arguments, job.isLaunched());
  if (auto *request = std::get_if<Request>(&parsed))
    return job.isFirstRank() ? translate(std::move(*request), job)
                             : job.follow(request->run);
  if (job.isFirstRank())
    outs() << std::get_if<Answer>(&parsed)->text;
  return Success;
} catch (const CompileError &error) {
  return job.hasStarted() || job.isFirstRank() ? report(error) : Success;
}

/// All output is out before the job ends, when a launcher may kill its ranks.
static int serve(std::span<char *> arguments) try {
  Job job;
  int status = respond(arguments, job);
  outs().flush();
  return status;
} catch (const CompileError &error) {
  return report(error);
}

int main(int argc, char **argv) {
  reportExhaustion();
  int status = serve({argv + 1, argv + argc});
  if (std::error_code error = outs().error()) {
    errs() << "halley: error: cannot write to standard output: "
           << error.message() << '\n';
    status = Failure;
  }
  // A stream that still has an error at exit aborts the process.
  outs().clear_error();
  errs().clear_error();
  return status;
}
