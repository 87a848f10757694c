// Computing only the values of a result whose pattern is known.
#pragma once

#include "runtime/kernel/Assembly.h"
#include "runtime/reuse/Reuse.h"

namespace halley::runtime {

/// Finds a tensor's fibres, quickest if they are asked for in order.
class FibreFinder {
public:
  explicit FibreFinder(const Tensor &tensor) : tensor(tensor) {}

  /// The positions beneath `count` leading coordinates: of the next level, or
  /// of the last one if they are all.
  Range beneath(const int64_t *coordinates, int count);

private:
  const Tensor &tensor;
  /// Where the last search of the first level ended.
  int64_t latest = 0;
};

/// For Refill::Workspace. False if a dense workspace would cost too much.
bool refillByWorkspace(Context &context, const Assembly &assembly,
                       Tensor &result);

/// It fails if there are over `mostWrites`, or if a number does not fit in one.
Tape recordTape(Context &context, const Assembly &assembly,
                const HalleyReuse &reuse, const Tensor &result,
                int64_t mostWrites);

void replayTape(Context &context, const Assembly &assembly, int64_t columns,
                const Tape &tape, Tensor &result);
/// As if from a tape whose every row is full of its own number.
void replayEntrywise(Context &context, const Assembly &assembly,
                     int64_t columns, Tensor &result);

} // namespace halley::runtime
