// Says which of a GPU's threads share each loop. A group of threads takes an
// iteration of the outer loop. Its lanes share a loop inside, so that
// neighbouring threads read neighbouring values. Where a dense loop and a fibre
// nest, both get lanes: across the dense one, and along the other.
//
//   for i { for r { sum over j in A[i] { A[i, j] * U[j, r] } } }
//   =>  for i on tasks { for r on across { sum over j on along { ... } } }
#include "dialects/it/Domain.h"
#include "passes/Passes.h"
#include "passes/support/Explain.h"
#include "passes/support/OuterLoop.h"
#include "passes/support/Target.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_MAPTHREADS
#include "passes/Passes.h.inc"

namespace {
class LaneMapper {
public:
  explicit LaneMapper(it::KernelOp kernel)
      : kernel(kernel), mayReorderWrites(takesEntriesInAnyOrder(kernel)) {}

  /// All lanes run `outer` alike.
  void mapInside(it::ForOp outer) {
    for (it::ForOp loop : outer.getOps<it::ForOp>()) {
      auto inner =
          llvm::filter_to_vector(loop.getOps<it::ForOp>(), [&](it::ForOp each) {
            return maySplit(each);
          });
      if (!maySplit(loop)) {
        mapInside(loop);
      } else if (runsOverNeighbours(loop) && !inner.empty()) {
        put(loop, it::Axis::Across);
        for (it::ForOp each : inner)
          put(each, it::Axis::Along);
      } else {
        put(loop, it::Axis::Along);
        mapAcross(loop);
      }
    }
  }

  bool hasLanes = false;

private:
  /// Of entries that meet under `any`, the last must win, unless they are all
  /// the same.
  static bool takesEntriesInAnyOrder(it::KernelOp kernel) {
    it::WriteOp write = kernel.getWrite();
    return write && outcomeOf(kernel) != rt::Outcome::Stores &&
           !emitsInOrder(kernel) &&
           (kernel.getCombinerOrAny() != ta::Operator::Any ||
            write.getValue().getParentRegion()->isAncestor(
                &kernel.getBodyRegion()));
  }

  bool maySplit(it::ForOp loop) const {
    return isCountable(loop) &&
           (loop.getKind() == it::LoopKind::Reduction ||
            (loop.getKind() == it::LoopKind::Parallel &&
             outcomeOf(kernel) == rt::Outcome::Stores) ||
            (mayReorderWrites && loop.getInitial().empty()));
  }

  void mapAcross(it::ForOp outer) {
    for (it::ForOp loop : outer.getOps<it::ForOp>())
      if (maySplit(loop) && runsOverNeighbours(loop))
        put(loop, it::Axis::Across);
      else
        mapAcross(loop);
  }

  void put(it::ForOp loop, it::Axis axis) {
    loop.setAxis(axis);
    hasLanes = true;
    explain(kernel.getLoc(), "{0}: lanes run {1} {2}", kernel.getResultName(),
            it::stringifyAxis(axis), loop.getIndexName());
  }

  it::KernelOp kernel;
  bool mayReorderWrites;
};
} // namespace

/// One lane would write what another has yet to read.
static void forbidOverwriting(it::KernelOp kernel) {
  Value into = kernel.getInto();
  bool keepsInto =
      into && llvm::is_contained(kernel.getOverwritable(), into) &&
      llvm::none_of(into.getUsers(), [&](Operation *user) {
        return isa<it::LoadOp, it::GatherOp>(user) && kernel->isAncestor(user);
      });
  kernel.getOverwritableMutable().assign(keepsInto ? ValueRange(into)
                                                   : ValueRange());
}

namespace {
struct MapThreads : impl::MapThreadsBase<MapThreads> {
  using MapThreadsBase::MapThreadsBase;

  void runOnOperation() override {
    getOperation().walk([&](it::KernelOp kernel) {
      it::ForOp outer = outerLoopOf(kernel);
      if (!outer || !isOnGpu(kernel))
        return;
      outer.setAxis(isCountable(outer) ? it::Axis::Tasks : it::Axis::Parts);
      explain(kernel.getLoc(), "{0}: groups of threads take {1}{2}",
              kernel.getResultName(), outer.getIndexName(),
              !kernel.getWrite()
                  ? ", and their results are folded in a fixed tree"
              : outcomeOf(kernel) == rt::Outcome::Stores ? ""
              : emitsInOrder(kernel)
                  ? ", count their entries and then write them"
                  : ", and list entries that are then sorted and folded");
      LaneMapper mapper(kernel);
      if (optimize)
        mapper.mapInside(outer);
      if (mapper.hasLanes)
        forbidOverwriting(kernel);
    });
  }
};
} // namespace
} // namespace halley
