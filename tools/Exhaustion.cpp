#include "tools/Exhaustion.h"

#include "tools/CommandLine.h"

#include "llvm/Support/ErrorHandling.h"

#include <cerrno>
#include <csignal>
#include <sys/resource.h>
#include <unistd.h>

namespace halley {

/// Allocates nothing, and is safe in a signal handler.
[[noreturn]] static void exitBecause(std::string_view cause) {
  for (std::string_view piece : {{"halley: error: "}, cause, {"\n"}})
    std::ignore = ::write(STDERR_FILENO, piece.data(), piece.size());
  std::_Exit(Failure);
}

/// LLVM is built without exceptions, so it cannot be unwound through.
[[noreturn]] static void exitWithoutMemory() {
  exitBecause("out of memory while compiling");
}

namespace {
/// Where the main thread's stack may grow, and a little beyond.
struct StackRange {
  std::uintptr_t top, bytes;
};
} // namespace

static StackRange stackRange;
static struct sigaction formerFaultAction;

/// After any other fault the instruction runs again, for the former handler.
static void handleFault(int signal, siginfo_t *fault, void *) {
  auto address = reinterpret_cast<std::uintptr_t>(fault->si_addr);
  if (stackRange.top - address < stackRange.bytes)
    exitBecause("out of stack; raise 'ulimit -s', or nest the program less");
  // MLIR uses what malloc gives it for an operation without looking.
  constexpr std::uintptr_t nearNull = 1 << 16;
  if (address < nearNull && errno == ENOMEM && std::get_new_handler())
    exitWithoutMemory();
  sigaction(signal, &formerFaultAction, nullptr);
  if (fault->si_code <= SI_USER)
    std::raise(signal);
}

static void reportFaults() {
  constexpr rlim_t largestFrame = 1 << 20, largestStack = 1 << 30;
  rlimit limit{};
  getrlimit(RLIMIT_STACK, &limit);
  stackRange = {reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)),
                std::min(limit.rlim_cur, largestStack) + largestFrame};
  static std::array<char, 1 << 16> handlerStack;
  stack_t stack{.ss_sp = handlerStack.data(), .ss_size = handlerStack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_sigaction = handleFault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &action, &formerFaultAction);
}

void reportExhaustion() {
  for (int signal : {SIGPIPE, SIGXFSZ})
    std::signal(signal, SIG_IGN);
  reportFaults();
  std::set_new_handler(exitWithoutMemory);
  llvm::install_bad_alloc_error_handler(
      [](void *, const char *, bool) { exitWithoutMemory(); });
  llvm::install_fatal_error_handler(
      [](void *, const char *cause, bool) { exitBecause(cause); });
}

void leaveMemoryToRuntime() { std::set_new_handler(nullptr); }

} // namespace halley
