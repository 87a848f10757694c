#include "passes/sweep/Ownership.h"

#include "dialects/rt/RT.h"
#include "passes/support/Flow.h"
#include "passes/support/Target.h"

#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace halley {

using Versions = llvm::SetVector<Value>;

/// The values that `initial` becomes inside its loop, and after it. Empty if
/// one of them gets another reference, or is replaced by another tensor.
static Versions versionsOf(OpOperand &initial) {
  Operation *loop = initial.getOwner();
  Versions versions(llvm::from_range, successorsOf(initial));
  for (size_t next = 0; next < versions.size(); ++next)
    for (OpOperand &use : versions[next].getUses()) {
      Operation *user = use.getOwner();
      if (isControl(user))
        versions.insert_range(successorsOf(use));
      else if (isa<rt::WritableOp>(user) && !isOnGpu(user))
        versions.insert(user->getResult(0));
      else if (loop->isAncestor(user) &&
               !isa<rt::ArrayOp, rt::LaunchOp, rt::AccumulateOp, ta::DimOp,
                    ta::NnzOp, ta::KeepOp>(user))
        return {};
    }
  WalkResult merged = loop->walk([&](Operation *op) {
    for (OpOperand &use : op->getOpOperands())
      if (&use != &initial && !versions.contains(use.get()) &&
          llvm::any_of(successorsOf(use),
                       [&](Value v) { return versions.contains(v); }))
        return WalkResult::interrupt();
    return WalkResult::advance();
  });
  return merged.wasInterrupted() ? Versions() : versions;
}

void hoistWritable(Operation *loop) {
  for (OpOperand &initial : loop->getOpOperands()) {
    if (!isa<ta::TensorType>(initial.get().getType()))
      continue;
    Versions versions = versionsOf(initial);
    auto changes = llvm::filter_to_vector(versions, [](Value version) {
      return version.getDefiningOp<rt::WritableOp>();
    });
    if (changes.empty())
      continue;
    OpBuilder builder(loop);
    initial.set(rt::WritableOp::create(builder, changes.front().getLoc(),
                                       initial.get()));
    for (Value version : versions)
      version.replaceAllUsesWith(initial.get());
    for (Value change : changes)
      change.getDefiningOp()->erase();
  }
}

} // namespace halley
