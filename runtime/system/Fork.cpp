#include "runtime/system/Fork.h"

#include "runtime/system/Clock.h"

#include <pthread.h>
#include <unistd.h>

namespace halley::runtime {

/// A fork cannot hold `forkMutex` while it waits for visitors, who may need it
/// to leave. So concurrent forks wait for each other on `forkQueue`.
static constinit std::mutex forkMutex, forkQueue;
/// During a fork, `closed` is added, so that every newcomer finds it full.
static constinit std::atomic<int> visitors = 0;
/// The handlers may be registered twice, and only the outermost act.
static constinit thread_local int forkDepth = 0;
static constexpr int closed = 1 << 30;
static constexpr int napMicroseconds = 100;

/// The wait is bounded because a visitor may be in a long product, where it
/// holds no lock, or in dlopen, which can itself be waiting for this thread.
static void beforeFork() {
  if (forkDepth++ > 0)
    return;
  forkQueue.lock();
  visitors += closed;
  for (double deadline = monotonicSeconds() + 1;
       visitors != closed && monotonicSeconds() < deadline;)
    usleep(napMicroseconds);
  forkMutex.lock();
}

static void resumeParent() {
  if (--forkDepth > 0)
    return;
  visitors -= closed;
  forkMutex.unlock();
  forkQueue.unlock();
}

static void resumeChild() {
  if (--forkDepth > 0)
    return;
  visitors = 0;
  forkMutex.unlock();
  forkQueue.unlock();
}

[[gnu::constructor]] void watchForks() {
  pthread_atfork(beforeFork, resumeParent, resumeChild);
}

std::unique_lock<std::mutex> lockAgainstFork() {
  return std::unique_lock(forkMutex);
}

Visit::Visit(const std::atomic<int> &most) {
  auto isFull = [&](int others) { return others > 0 && others >= most; };
  while (isFull(visitors++))
    for (--visitors; isFull(visitors);)
      usleep(napMicroseconds);
}

Visit::~Visit() { --visitors; }

} // namespace halley::runtime
