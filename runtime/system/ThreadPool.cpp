#include "runtime/system/ThreadPool.h"

#include "runtime/support/Range.h"
#include "runtime/system/Clock.h"
#include "runtime/system/ControlGroup.h"

#include <algorithm>
#include <charconv>
#include <condition_variable>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <mutex>
#include <pthread.h>
#include <sched.h>
#include <thread>
#include <unistd.h>
#include <utility>
#include <vector>

namespace halley::runtime {
namespace {

/// Parts that any thread may claim.
class Job {
public:
  Job(int64_t parts, int threads, ThreadPool::Body body)
      : threads(threads), parts(parts), body(body), failedPart(parts) {}

  void work(int thread) {
    for (int64_t part; (part = nextPart++) < parts;) {
      try {
        body(part, thread);
      } catch (...) {
        recordFailure(part);
      }
    }
  }

  void rethrowFailure() const {
    if (failure)
      std::rethrow_exception(failure);
  }

  const int threads;

private:
  /// Every earlier part has been claimed and will finish, so the failure that
  /// is kept does not depend on timing.
  void recordFailure(int64_t part) {
    nextPart = parts;
    std::scoped_lock lock(failureMutex);
    if (part < failedPart) {
      failedPart = part;
      failure = std::current_exception();
    }
  }

  const int64_t parts;
  const ThreadPool::Body body;
  std::atomic<int64_t> nextPart = 0;
  std::mutex failureMutex;
  int64_t failedPart;
  std::exception_ptr failure;
};

void relax() {
#ifdef __x86_64__
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __builtin_arm_yield();
#endif
}

/// Waking a sleeper takes tens of microseconds, so a waiter spins first, and
/// yields as it does in case there are more threads than cores.
template <class Condition> bool spinUntil(Condition holds) {
  constexpr double spinSeconds = 200e-6;
  for (double deadline = monotonicSeconds() + spinSeconds;
       monotonicSeconds() < deadline; std::this_thread::yield())
    for (int spin = 0; spin < 128; ++spin, relax())
      if (holds())
        return true;
  return false;
}

/// A condition variable that costs the announcer nothing while nobody sleeps.
class Signal {
public:
  template <class Condition> void sleepUntil(Condition holds) {
    std::unique_lock lock(mutex);
    ++sleepers;
    changed.wait(lock, holds);
    --sleepers;
  }

  void announce() {
    if (sleepers == 0)
      return;
    // A sleeper holds the mutex from its test until it waits.
    std::unique_lock(mutex).unlock();
    changed.notify_all();
  }

private:
  std::atomic<int> sleepers = 0;
  std::mutex mutex;
  std::condition_variable changed;
};

} // namespace

/// The caller waits only for workers that have entered its job, so one that is
/// slow to wake, or has no core, delays nobody.
class ThreadPool::Crew {
public:
  ~Crew() {
    isDismissed = true;
    post();
    for (std::thread &worker : workers)
      worker.join();
  }

  void run(Job &next) {
    hire(next.threads - 1);
    keepWorkersOffThisCore();
    job = &next;
    post();
    next.work(0);
    job = nullptr;
    auto isVacant = [&] { return inside == 0; };
    if (!isVacant() && !spinUntil(isVacant))
      vacated.sleepUntil(isVacant);
  }

  const int process = getpid();

private:
  void post() {
    ++posts;
    posted.announce();
  }

  /// Having too few workers is only slower.
  void hire(std::size_t count) {
    try {
      while (canHire && workers.size() < count) {
        workers.emplace_back(&Crew::serve, this, int(workers.size() + 1));
        avoidedCore = -1;
      }
    } catch (const std::exception &) {
      canHire = false;
    }
  }

  /// In a virtual machine, Linux may run a woken thread on its waker's core
  /// while others idle, and leave it there for seconds. Workers are not pinned,
  /// so that they can still make way for other programs.
  void keepWorkersOffThisCore() {
    int core = sched_getcpu();
    cpu_set_t cores;
    if (core == std::exchange(avoidedCore, core) ||
        sched_getaffinity(0, sizeof cores, &cores) != 0 ||
        CPU_COUNT(&cores) == 1)
      return;
    if (CPU_COUNT(&cores) > std::ssize(workers))
      CPU_CLR(core, &cores);
    for (std::thread &worker : workers)
      pthread_setaffinity_np(worker.native_handle(), sizeof cores, &cores);
  }

  void serve(int thread) {
    for (std::uint64_t seen = posts; !isDismissed; seen = posts) {
      bool wasWanted = help(thread);
      auto hasNews = [&] { return posts != seen; };
      if (!wasWanted || !spinUntil(hasNews))
        posted.sleepUntil(hasNews);
    }
  }

  bool help(int thread) {
    ++inside;
    Job *current = job;
    bool isWanted = !current || thread < current->threads;
    if (current && isWanted)
      current->work(thread);
    if (--inside == 0)
      vacated.announce();
    return isWanted;
  }

  std::vector<std::thread> workers;
  bool canHire = true;
  int avoidedCore = -1;
  alignas(64) std::atomic<Job *> job = nullptr;
  std::atomic<std::uint64_t> posts = 0;
  std::atomic<bool> isDismissed = false;
  alignas(64) std::atomic<int> inside = 0;
  Signal posted, vacated;
};

ThreadPool::ThreadPool() = default;

ThreadPool::~ThreadPool() { abandonInheritedCrew(getpid()); }

/// A forked child has the crew's memory but none of its threads to join.
void ThreadPool::abandonInheritedCrew(int process) {
  if (crew && crew->process != process)
    (void)crew.release();
}

void ThreadPool::run(int64_t parts, int threads, Body body) {
  Job job(parts, threads, body);
  int process = getpid();
  if (user.exchange(process) == process) {
    job.work(0);
    return job.rethrowFailure();
  }
  abandonInheritedCrew(process);
  if (!crew)
    crew.reset(new (std::nothrow) Crew);
  if (crew)
    crew->run(job);
  else
    job.work(0);
  user = 0;
  job.rethrowFailure();
}

/// The team is always whole: GNU's OpenMP ends the threads that one leaves out.
void ThreadPool::runOn(void (*team)(void (*)(void *), void *, unsigned,
                                    unsigned),
                       int size, int64_t parts, Body body) {
  struct Shared {
    Job job;
    std::atomic<int> arrivals = 0;
  } shared{{parts, int(std::min<int64_t>(size, parts)), body}};
  team(
      [](void *address) {
        auto &[job, arrivals] = *static_cast<Shared *>(address);
        if (int thread = arrivals++; thread < job.threads)
          job.work(thread);
      },
      &shared, size, /*flags=*/0);
  shared.job.rethrowFailure();
}

int askedThreadCount() {
  int count = 0;
  if (const char *text = std::getenv("OMP_NUM_THREADS"))
    std::from_chars(text, text + std::strlen(text), count);
  return count;
}

int defaultThreadCount() {
  if (int count = askedThreadCount(); count > 0)
    return count;
  // Read once, as every call of a library comes here.
  static constinit std::atomic<int64_t> quota = 0;
  if (quota == 0)
    quota = groupCoreLimit();
  if (cpu_set_t cores; sched_getaffinity(0, sizeof cores, &cores) == 0)
    return std::min<int64_t>(CPU_COUNT(&cores), quota);
  return std::clamp<int64_t>(std::thread::hardware_concurrency(), 1, quota);
}

} // namespace halley::runtime
