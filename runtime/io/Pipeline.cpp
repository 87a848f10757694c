#include "runtime/io/Pipeline.h"

#include <condition_variable>
#include <exception>
#include <mutex>

namespace halley::runtime {
namespace {

/// Pieces go round the slots in order. A thread that finishes one out of turn
/// leaves it behind; whoever finishes the piece before it commits both.
class Pipeline {
public:
  Pipeline(int slots, const Stages &stages) : stages(stages), pieces(slots) {}

  void work() {
    while (std::optional<int> slot = take()) {
      pieces[*slot].attempt([&] { stages.process(*slot); });
      finish(*slot);
    }
  }

  void rethrowFailure() const {
    if (failure)
      std::rethrow_exception(failure);
  }

private:
  struct Piece {
    bool isFinished = false;
    std::exception_ptr failure;

    void attempt(FunctionRef<void()> stage) {
      try {
        if (!failure)
          stage();
      } catch (...) {
        failure = std::current_exception();
      }
    }
  };

  int slotOf(int64_t piece) const { return piece % pieces.size(); }

  /// Returns false if the pipeline has failed.
  bool awaitFreeSlot() {
    std::unique_lock lock(commitMutex);
    slotFreed.wait(lock, [&] {
      return failure || taken - committed < std::ssize(pieces);
    });
    return !failure;
  }

  std::optional<int> take() {
    std::scoped_lock lock(takeMutex);
    if (isExhausted || !awaitFreeSlot())
      return std::nullopt;
    int slot = slotOf(taken++);
    isExhausted = true;
    pieces[slot].attempt([&] { isExhausted = !stages.take(slot); });
    if (isExhausted && !pieces[slot].failure)
      return std::nullopt;
    return slot;
  }

  void finish(int slot) {
    std::unique_lock lock(commitMutex);
    pieces[slot].isFinished = true;
    if (slot != slotOf(committed))
      return;
    for (; !failure && pieces[slot].isFinished; slot = slotOf(committed)) {
      lock.unlock();
      pieces[slot].attempt([&] { stages.commit(slot); });
      lock.lock();
      failure = std::exchange(pieces[slot], {}).failure;
      ++committed;
      slotFreed.notify_one();
    }
  }

  const Stages &stages;
  std::vector<Piece> pieces;

  std::mutex takeMutex;
  int64_t taken = 0;
  bool isExhausted = false;

  /// Guards these and each piece's `isFinished`. It is not held during a stage.
  std::mutex commitMutex;
  std::condition_variable slotFreed;
  int64_t committed = 0;
  std::exception_ptr failure;
};

} // namespace

void runPipeline(Context &context, int slots, const Stages &stages) {
  Pipeline pipeline(slots, stages);
  context.forEachPart(std::min(slots, context.threads),
                      [&](int64_t, int) { pipeline.work(); });
  pipeline.rethrowFailure();
}

} // namespace halley::runtime
