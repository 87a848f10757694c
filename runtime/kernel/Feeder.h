// Makes a launch's deferred operands a *strip* at a time: the fibres beneath a
// short range of the first level. So none of them is ever held whole.
#pragma once

#include "runtime/kernel/Assembler.h"

#include <deque>

namespace halley::runtime {

/// One thread's.
class Feeder {
public:
  Feeder(Context &context, const HalleyLaunch &launch);

  /// Whether some operand of `launch` is only a stand-in.
  static bool isNeeded(const HalleyLaunch &launch);

  /// Cuts a part into strips, and calls `visit` on each in turn, with the
  /// kernel's arguments for it.
  void forEachStrip(int64_t part, int64_t parts,
                    FunctionRef<void(Range, const HalleySlot *)> visit);

private:
  struct Feed {
    Feed(Context &context, const Tensor &standIn);

    const Tensor &standIn;
    const Assembly assembly;
    std::shared_ptr<DenseWorkspace> workspace;
    Assembler assembler;
    FibreWriter writer;
    TensorRef strip;
  };

  /// Counts the entries.
  int64_t makeStrip(Feed &feed, Range coordinates);

  Context &context;
  const HalleyLaunch &launch;
  std::vector<HalleySlot> arguments;
  std::deque<Feed> feeds;
};

} // namespace halley::runtime
