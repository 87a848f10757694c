// Streaming through a file in pieces, on several threads.
#pragma once

#include "runtime/host/Context.h"

namespace halley::runtime {

/// Each stage gets the number of a worker, whose state holds the piece.
struct Stages {
  /// Gets the next piece, or returns false at the end. One runs at a time.
  FunctionRef<bool(int)> take;
  /// The bulk of the work. Any number run at once.
  FunctionRef<void(int)> process;
  /// One runs at a time, in the order in which the pieces were taken.
  FunctionRef<void(int)> commit;
};

/// An exception from any stage waits for its piece's turn, so what is committed
/// and what is thrown are the same for any number of workers.
void runPipeline(Context &context, int workers, const Stages &stages);

} // namespace halley::runtime
