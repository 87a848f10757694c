#include "tools/Job.h"

#include "runtime/support/Fault.h"
#include "tools/CommandLine.h"
#include "tools/Exhaustion.h"

#include "llvm/Support/xxhash.h"
#include "llvm/TargetParser/Host.h"

#include <csignal>
#include <cstring>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace halley {

using runtime::Ranks;

/// Goes on in a child, and has this process wait for it. A rank that is killed,
/// as for its memory, thus still ends with a message and the usual status.
static void goOnUnderWatch() {
  pid_t child = fork();
  if (child <= 0) {
    if (child == 0)
      prctl(PR_SET_PDEATHSIG, SIGKILL);
    return;
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (WIFEXITED(status))
    std::_Exit(WEXITSTATUS(status));
  // That is how a launcher ends the other ranks.
  if (WTERMSIG(status) != SIGTERM)
    llvm::errs() << "halley: error: rank " << Ranks::launchedAs()
                 << " was ended by a signal: " << strsignal(WTERMSIG(status))
                 << '\n';
  std::_Exit(Failure);
}

Job::Job() : ranks(std::make_unique<Ranks>()) {
  if (!Ranks::isLaunched())
    return;
  goOnUnderWatch();
  try {
    ranks = Ranks::join();
  } catch (const runtime::Fault &fault) {
    if (Ranks::launchedAs() == 0)
      throw CompileError::because(fault.message);
    // A launcher ends the job as soon as one process fails.
    constexpr unsigned secondsForMessage = 2;
    sleep(secondsForMessage);
    throw CompileError("");
  }
  haveSameProcessor = llvm::all_equal(
      ranks->gather(llvm::xxh3_64bits(llvm::sys::getHostCPUName())));
}

Job::~Job() {
  if (std::string nothing; !isStarted)
    ranks->broadcast(nothing);
}

/// With rank 0's `object` and source, unless that has none.
int Job::run(std::string object, runtime::RunOptions options) {
  isStarted = true;
  ranks->broadcast(object);
  if (object.empty())
    return Success;
  std::string name(options.sourceName), text(options.sourceText);
  ranks->broadcast(name);
  ranks->broadcast(text);
  options.sourceName = name;
  options.sourceText = text;
  options.threads = ranks->agreeOnThreads(options.threads);
  options.ranks = ranks.get();
  try {
    LoadedFunction main = loadFunction(object, "main");
    leaveMemoryToRuntime();
    return runtime::runProgram(main.function, options);
  } catch (const CompileError &) {
    // The others are running. If MPI is not finished, the launcher ends them.
    (void)ranks.release();
    throw;
  }
}

int Job::lead(Compilation &compilation, const runtime::RunOptions &options,
              bool isForThisProcessor) {
  if (isForThisProcessor && !haveSameProcessor)
    throw CompileError::because(
        "the ranks have different processors; name one that all can stand for, "
        "as in --cpu x86-64-v3",
        /*isWrongCall=*/true);
  return run(compilation.emitToRun(), options);
}

int Job::follow(runtime::RunOptions options) {
  return run({}, std::move(options));
}

} // namespace halley
