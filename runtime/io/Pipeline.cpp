#include "runtime/io/Pipeline.h"

#include <condition_variable>
#include <exception>
#include <mutex>

namespace halley::runtime {
namespace {

class Pipeline {
public:
  explicit Pipeline(const Stages &stages) : stages(stages) {}

  void work(int worker) {
    while (std::optional<Piece> piece = take(worker)) {
      piece->attempt([&] { stages.process(worker); });
      commit(worker, *piece);
    }
  }

  void rethrowFailure() const {
    if (failure)
      std::rethrow_exception(failure);
  }

private:
  struct Piece {
    int64_t turn;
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

  std::optional<Piece> take(int worker) {
    std::lock_guard lock(takeMutex);
    Piece piece{.turn = piecesTaken};
    bool isTaken = false;
    if (!isOver)
      piece.attempt([&] { isTaken = stages.take(worker); });
    if (!isTaken)
      isOver = true;
    if (!isTaken && !piece.failure)
      return std::nullopt;
    ++piecesTaken;
    return piece;
  }

  void commit(int worker, Piece &piece) {
    std::unique_lock lock(commitMutex);
    turnChanged.wait(lock, [&] { return turn == piece.turn; });
    if (!failure) {
      piece.attempt([&] { stages.commit(worker); });
      failure = piece.failure;
    }
    if (failure)
      isOver = true;
    ++turn;
    turnChanged.notify_all();
  }

  const Stages &stages;
  std::atomic<bool> isOver = false;

  std::mutex takeMutex;
  int64_t piecesTaken = 0;

  std::mutex commitMutex;
  std::condition_variable turnChanged;
  int64_t turn = 0;
  std::exception_ptr failure;
};

} // namespace

void runPipeline(Context &context, int workers, const Stages &stages) {
  Pipeline pipeline(stages);
  context.forEachPart(workers,
                      [&](int64_t worker, int) { pipeline.work(worker); });
  pipeline.rethrowFailure();
}

} // namespace halley::runtime
