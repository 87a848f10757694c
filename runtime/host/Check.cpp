#include "runtime/host/Check.h"

#include "runtime/context/Context.h"

namespace halley::runtime {
namespace {

/// Each step relies on what the earlier ones established.
class Checker {
public:
  Checker(Context &context, const Tensor &tensor)
      : context(context), tensor(tensor) {}

  void check() const {
    for (int level = 0; level < tensor.rank(); ++level) {
      if (hasPos(tensor.type.kinds[level]))
        checkSegments(level);
      if (hasCrd(tensor.type.kinds[level]))
        checkBounds(level);
    }
    for (int level = 0; level < tensor.rank(); ++level)
      if (hasPos(tensor.type.kinds[level])) {
        int end = groupEnd(tensor.type, level);
        checkOrder(level, end);
        if (end < tensor.rank())
          checkOccupied(end - 1);
      }
  }

private:
  template <class Thrown = Fault, class Test>
  void require(int64_t count, double itemWork, const std::string &problem,
               Test holds) const {
    context.forEachRange(count, itemWork, [&](Range range) {
      for (int64_t at = range.begin; at < range.end; ++at)
        if (!holds(at))
          throw Thrown{problem + ' ' + std::to_string(at)};
    });
  }

  void checkSegments(int at) const {
    Level level = tensor.level(at);
    std::string name = "pos" + std::to_string(at);
    if (tensor.pos[at].length > 0 && level.pos[0] != 0)
      throw Fault{name + " does not start at 0"};
    require(tensor.parentCount(at), 1,
            name + " descends or leaves a gap at segment", [=](int64_t parent) {
              Range children = level.children(parent);
              return children.begin <= children.end &&
                     level.pos[level.beginSlot(parent)] == children.begin;
            });
  }

  void checkBounds(int at) const {
    Level level = tensor.level(at);
    require(tensor.crd[at].length, 1,
            "crd" + std::to_string(at) + " is out of range at position",
            [=](int64_t position) {
              return std::uint64_t(level.crd[position]) <
                     std::uint64_t(level.size);
            });
  }

  bool follows(int first, int end, int64_t position) const {
    for (int level = first; level < end; ++level) {
      Indices crd = tensor.indexWords(tensor.crd[level].data);
      if (crd[position] != crd[position - 1])
        return crd[position] > crd[position - 1];
    }
    return false;
  }

  void checkOrder(int first, int end) const {
    Level level = tensor.level(first);
    int64_t parents = tensor.parentCount(first);
    require<Disorder>(
        parents, double(tensor.crd[first].length) / double(parents + 1),
        "crd" + std::to_string(first) +
            " is out of order or repeats in segment",
        [&](int64_t parent) {
          Range children = level.children(parent);
          for (int64_t at = children.begin + 1; at < children.end; ++at)
            if (level.crd[at] <= level.crd[at - 1] && !follows(first, end, at))
              return false;
          return true;
        });
  }

  void checkOccupied(int level) const {
    require(tensor.crd[level].length, tensor.rank(),
            "crd" + std::to_string(level) + " has nothing beneath position",
            [&](int64_t position) {
              return tensor.entriesBefore(level, position) <
                     tensor.entriesBefore(level, position + 1);
            });
  }

  Context &context;
  const Tensor &tensor;
};

} // namespace

void checkTensor(const std::shared_ptr<Engine> &engine, const Tensor &tensor,
                 int threads) {
  RunOptions options{.threads = threads};
  Context context(*engine, options);
  Checker(context, tensor).check();
}

} // namespace halley::runtime
