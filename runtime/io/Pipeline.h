// Streaming through a file in pieces, on several threads.
#pragma once

#include "runtime/context/Context.h"

#include <algorithm>

namespace halley::runtime {

/// Each stage gets the number of the slot in which the caller keeps the piece.
struct Stages {
  /// Gets the next piece, or returns false at the end. One runs at a time.
  FunctionRef<bool(int)> take;
  /// The bulk of the work. Any number run at once.
  FunctionRef<void(int)> process;
  /// One runs at a time, in the order in which the pieces were taken.
  FunctionRef<void(int)> commit;
};

/// Several a thread, so that the others can run ahead of one that is held up.
/// Past 16 threads the serial stages set the pace, and more only cost memory.
inline int countSlots(int threads) {
  return threads == 1 ? 1 : 4 * std::min(threads, 16);
}

/// An exception from any stage waits for its piece's turn, so what is committed
/// and what is thrown are the same for any number of threads.
void runPipeline(Context &context, int slots, const Stages &stages);

} // namespace halley::runtime
