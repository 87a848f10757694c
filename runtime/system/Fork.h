// Locks for what outlives a run. A forked child has only the thread that called
// fork(), so an ordinary lock that another thread held stays locked for ever.
// That includes the hidden lock of a static variable within a function.
#pragma once

#include <atomic>
#include <mutex>

namespace halley::runtime {

/// The one mutex that fork() waits for. It is for brief work.
std::unique_lock<std::mutex> lockAgainstFork();

/// Runs as the runtime loads. To run it again makes fork() wait for visitors
/// before it calls the fork handlers of the libraries that were loaded since.
void watchForks();

/// A thread's stay in a library that has locks of its own. fork() admits no new
/// visitor, and gives the present ones a second to leave.
class Visit {
public:
  /// Waits until there are no others, or fewer than `most`.
  explicit Visit(const std::atomic<int> &most);
  Visit(const Visit &) = delete;
  ~Visit();
};

} // namespace halley::runtime
