// Keeps a sparse product from being held whole, if its only user takes it a
// fibre at a time. The product's kernel is *deferred*, and *feeds* that user:
// the runtime takes turns between them, on a few rows at a time. Where the user
// is TOP, each fibre is cut down as soon as it is made.
//
//   %T = it.kernel { for i, k, j { A[i, k] * B[k, j] } }
//   it.kernel "m" { for i { max over j of T[i, j] } }
//   =>  %T = it.kernel deferred { ... }
#include "dialects/it/Domain.h"
#include "dialects/ta/Levels.h"
#include "passes/Passes.h"
#include "passes/support/Explain.h"
#include "passes/support/Statement.h"
#include "passes/support/Target.h"

#include "mlir/IR/Dominance.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_FEED
#include "passes/Passes.h.inc"

static void keepOnlyLargest(it::KernelOp kernel) {
  auto top = kernel->hasOneUse() ? dyn_cast<ta::AlongOp>(*kernel->user_begin())
                                 : ta::AlongOp();
  if (!top || isOnGpu(kernel) || !top.getCount() ||
      !kernel.assemblesInOrder() ||
      !DominanceInfo().properlyDominates(top.getCount(), kernel))
    return;
  kernel.getLargestMutable().assign(top.getCount());

  explain(kernel.getLoc(),
          "{0}: only the largest entries of each fibre are kept",
          kernel.getResultName());
}

/// The loop that parts divide, if they do.
static it::ForOp dividedLoopOf(it::KernelOp kernel) {
  it::PartOp part = kernel.getPart();
  return part ? dyn_cast<it::ForOp>(*part->user_begin()) : it::ForOp();
}

/// Whether `kernel` reduces, and can make any range of its first level at the
/// cost of that range.
static bool canFeed(it::KernelOp kernel) {
  return kernel.combines(it::Combination::Concatenate) &&
         kernel.getFormat().getRank() > 1 &&
         !ta::traitsOf(kernel.getFormat(), 0).costsItsSize &&
         opsIn<it::ForOp>(kernel).size() > kernel.getFormat().getRank();
}

/// Whether `use` looks only at the fibres beneath the coordinate of `outer`.
static bool staysInStrip(OpOperand &use, it::ForOp outer) {
  Operation *user = use.getOwner();
  if (auto load = dyn_cast<it::LoadOp>(user))
    return it::tensorOf(load.getCursor()) == use.get();
  auto follows = [&](Operation *next) {
    if (auto locate = dyn_cast<it::LocateOp>(next))
      return locate.getCoordinate() == outer.getCoordinate();
    return isa<it::LevelOp>(next) &&
           llvm::all_of(opsIn<it::ForOp>(outer->getParentOp()), [&](auto loop) {
             return loop == outer ||
                    !llvm::is_contained(it::levelsOf(loop.getDomain()), next);
           });
  };
  return isa<it::PartOp>(user) ||
         (isa<it::RootOp>(user) && llvm::all_of(user->getUsers(), follows));
}

/// The kernel that uses all of the result of `kernel`, and soon after it.
static it::KernelOp findUser(it::KernelOp kernel) {
  for (Operation *op = kernel->getNextNode();
       isa<it::KernelOp, ta::ConvertOp, ta::NoteOp, ta::WeighOp>(op) ||
       (isPure(op) && !op->hasTrait<OpTrait::IsTerminator>());
       op = op->getNextNode())
    if (isa<it::KernelOp>(op) &&
        llvm::all_of(kernel->getUsers(), [&](Operation *user) {
          return op->isProperAncestor(user);
        }))
      return cast<it::KernelOp>(op);
  return {};
}

static void defer(it::KernelOp kernel) {
  it::KernelOp user = canFeed(kernel) ? findUser(kernel) : it::KernelOp();
  it::ForOp outer =
      user && !user.getDeferred() ? dividedLoopOf(user) : it::ForOp();
  // Another tensor with this pattern would be read at a strip's positions.
  auto loadsAnother = [&](it::LoadOp load) {
    return it::tensorOf(load.getCursor()) == kernel &&
           load.getTensor() != kernel;
  };
  if (!outer || llvm::any_of(opsIn<it::LoadOp>(user), loadsAnother) ||
      !llvm::all_of(kernel->getUses(),
                    [&](OpOperand &use) { return staysInStrip(use, outer); }))
    return;
  kernel.setDeferred(true);
  // The user's parts now do this kernel's work, which is the larger.
  it::PartOp own = kernel.getPart(), users = user.getPart();
  users.getWeightsMutable().clear();
  if (own.getWeights())
    users.getWeightsMutable().assign(own.getWeights());
  users.getWorkMutable().assign(own.getWork());
  users.setWorkFactor(own.getWorkFactor());
  explain(kernel.getLoc(),
          "{0}: never held whole, but made for {1} a few fibres at a time",
          kernel.getResultName(), user.getResultName());
}

namespace {
struct Feed : impl::FeedBase<Feed> {
  void runOnOperation() override {
    // Only every other product of a chain can be deferred. The last is likely
    // the largest.
    SmallVector<it::KernelOp> kernels = opsIn<it::KernelOp>(getOperation());
    for (it::KernelOp kernel : llvm::reverse(kernels)) {
      keepOnlyLargest(kernel);
      defer(kernel);
    }
  }
};
} // namespace
} // namespace halley
