#include "passes/support/Stages.h"

#include "dialects/it/IT.h"
#include "dialects/rt/RT.h"

using namespace mlir;

namespace halley {

/// The first and the last stage that may have `op`.
static std::pair<Stage, Stage> lifetimeOf(Operation *op) {
  using enum Stage;
  Dialect *dialect = op->getDialect();
  if (isa<ModuleOp>(op))
    return {TA, LLVM};
  if (isa<ta::ComputeOp, ta::GradOp, ta::ObjectiveOp, func::CallOp>(op))
    return {TA, TA};
  if (isa<ta::SetOp, ta::SetSliceOp>(op))
    return {TA, Trees};
  if (isa<ta::NestOp>(op))
    return {Planned, Planned};
  if (isa<ta::ConvertOp, ta::ContractOp>(op))
    return {Planned, Vectors};
  // Only place-ownership gives a destination, and every kernel that stores
  // needs one.
  if (auto kernel = dyn_cast<it::KernelOp>(op);
      kernel && kernel.getWrite() && kernel.getWrite().isPositional())
    return kernel.getDestination() ? std::pair(Owned, Owned)
                                   : std::pair(Trees, Trees);
  if (isa_and_present<it::ITDialect>(dialect))
    return {Trees, Owned};
  if (isa<rt::RetainOp, rt::ReleaseOp, rt::AllocateOp, rt::WritableOp,
          rt::SetEntryOp, rt::SetSliceOp, rt::SettleOp>(op))
    return {Owned, Vectors};
  if (isa_and_present<rt::RTDialect, memref::MemRefDialect>(dialect))
    return {Loops, Vectors};
  if (isa_and_present<vector::VectorDialect>(dialect))
    return {Vectors, Vectors};
  if (isa_and_present<mlir::LLVM::LLVMDialect>(dialect))
    return {LLVM, LLVM};
  // Scalars, control flow, and the ta ops that are each one call of the
  // runtime.
  return {TA, Vectors};
}

FailureOr<Stage> parseStage(Operation *op, StringRef name) {
  if (const StringRef *found = llvm::find(stageNames, name);
      found != std::end(stageNames))
    return static_cast<Stage>(found - stageNames);
  return op->emitError() << "'" << name << "' is not a stage ("
                         << ArrayRef(stageNames) << ")";
}

Stage stageOf(Operation *root) {
  Stage latest = Stage::TA;
  root->walk(
      [&](Operation *op) { latest = std::max(latest, lifetimeOf(op).first); });
  return latest;
}

LogicalResult verifyStage(Operation *root, Stage stage) {
  WalkResult walked =
      root->walk<WalkOrder::PreOrder>([&](Operation *op) -> WalkResult {
        auto [first, last] = lifetimeOf(op);
        if (first <= stage && stage <= last)
          return success();
        return op->emitOpError(stage < first ? "comes too early for"
                                             : "must be lowered before")
               << " stage '" << stageNames[llvm::to_underlying(stage)] << "'";
      });
  return failure(walked.wasInterrupted());
}

} // namespace halley
