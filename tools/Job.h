// The command under an MPI launcher. Rank 0 alone reads and compiles the
// program, so the others get the same code, and any message appears once.
#pragma once

#include "runtime/ranks/Ranks.h"
#include "tools/driver/Compilation.h"

namespace halley {

class Job {
public:
  /// Without a launcher, this process is the only rank.
  Job();
  /// Sends the other ranks home, if they are still waiting.
  ~Job();

  bool isLaunched() const { return ranks->count > 1; }
  bool isFirstRank() const { return ranks->rank == 0; }
  bool hasStarted() const { return isStarted; }

  /// For rank 0. These give the exit status.
  int lead(Compilation &compilation, const runtime::RunOptions &options,
           bool isForThisProcessor);
  /// For the others.
  int follow(runtime::RunOptions options);

private:
  int run(std::string object, runtime::RunOptions options);

  std::unique_ptr<runtime::Ranks> ranks;
  bool haveSameProcessor = true, isStarted = false;
};

} // namespace halley
