// Turns tensors from values into counted references. Each is released after its
// last use, and that is also the only place where an op may reuse its storage.
// The runtime still checks the count, as another tensor may share the same
// arrays.
//
//   %y = it.kernel overwritable(%x) { ... }
//   =>  %new = rt.allocate reuses(%x)
//       %y = it.kernel destination(%new) { ... }
//       rt.release %x
#include "passes/Passes.h"
#include "passes/support/Explain.h"
#include "passes/support/Stages.h"
#include "passes/support/Target.h"

#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_PLACEOWNERSHIP
#include "passes/Passes.h.inc"

using Tensors = llvm::SetVector<Value>;

static bool isTensor(Value value) {
  return isa<ta::TensorType>(value.getType());
}

static bool takesOperands(Operation *op) {
  return op->hasTrait<OpTrait::IsTerminator>() ||
         isa<scf::ForOp, scf::WhileOp, rt::SetEntryOp, rt::SetSliceOp>(op);
}

static Tensors borrowedBy(Operation *op);

/// What the deferred kernels that `op` runs look at.
static Tensors borrowedByFeedsOf(Operation *op) {
  Tensors used, tensors;
  if (isa<it::KernelOp>(op))
    getUsedValuesDefinedAbove(op->getRegions(), used);
  for (Value value : used)
    if (auto feed = value.getDefiningOp<it::KernelOp>();
        feed && feed.getDeferred())
      tensors.set_union(borrowedBy(feed));
  return tensors;
}

/// The tensors that `op` only looks at, itself or in its regions.
static Tensors borrowedBy(Operation *op) {
  Tensors tensors = borrowedByFeedsOf(op);
  if (!takesOperands(op))
    tensors.insert_range(op->getOperands());
  getUsedValuesDefinedAbove(op->getRegions(), tensors);
  tensors.remove_if(std::not_fn(isTensor));
  return tensors;
}

/// Allocates the result of a kernel that stores at known positions. An
/// operand's values can become the result's only at its last use.
static void addDestination(it::KernelOp kernel, Tensors &dying) {
  if (it::WriteOp write = kernel.getWrite(); !write || !write.isPositional())
    return;
  ImplicitLocOpBuilder builder(kernel.getLoc(), kernel);
  Tensors fed = borrowedByFeedsOf(kernel);
  auto reusable =
      llvm::filter_to_vector(kernel.getOverwritable(), [&](Value v) {
        return dying.contains(v) && !fed.contains(v);
      });
  Value reused = reusable.empty() ? Value() : reusable.front();
  auto besideKernel = [&](Operation *op) {
    if (isOnGpu(kernel))
      putOnGpu(op);
    return op->getResult(0);
  };
  if (Value into = kernel.getInto()) {
    if (reused != into)
      rt::RetainOp::create(builder, into);
    Value writable = besideKernel(rt::WritableOp::create(builder, into));
    if (dying.remove(reused))
      into.replaceUsesWithIf(writable, [&](OpOperand &use) {
        return kernel->isAncestor(use.getOwner());
      });
    return kernel.getDestinationMutable().assign(writable);
  }
  if (reused)
    explain(kernel.getLoc(),
            "{0}: overwrites an operand's values, unless they are shared",
            kernel.getResultName());
  Value fill = kernel.getPrefills() ? ta::emitConstant(builder, kernel.getLoc(),
                                                       kernel.getFill())
                                    : Value();
  kernel.getDestinationMutable().assign(besideKernel(
      rt::AllocateOp::create(builder, kernel.getType(), kernel.getSizes(),
                             kernel.getShares(), fill, reused)));
}

namespace {

/// Works from a block's end to its start, so the first use that it meets of a
/// tensor is the last.
class BlockOwnership {
public:
  /// `inherited` are the block's to release, besides what it defines.
  static void place(Block &block, const Tensors &inherited);

private:
  void visit(Operation *op);
  bool dies(Value tensor) const {
    return owned.contains(tensor) && !usedLater.contains(tensor);
  }

  Tensors owned;
  DenseSet<Value> usedLater;
};

} // namespace

void BlockOwnership::visit(Operation *op) {
  OpBuilder before(op), after(op->getBlock(), ++op->getIterator());
  for (Value result : op->getResults()) {
    if (isTensor(result) && isa<arith::SelectOp>(op))
      rt::RetainOp::create(after, op->getLoc(), result);
    if (dies(result))
      rt::ReleaseOp::create(after, op->getLoc(), result);
  }

  Tensors borrowed = borrowedBy(op);
  Tensors dying(llvm::from_range,
                llvm::make_filter_range(
                    borrowed, [&](Value tensor) { return dies(tensor); }));
  usedLater.insert_range(borrowed);
  if (takesOperands(op))
    for (Value tensor : llvm::make_filter_range(op->getOperands(), isTensor)) {
      if (!dies(tensor))
        rt::RetainOp::create(before, op->getLoc(), tensor);
      usedLater.insert(tensor);
    }

  if (auto kernel = dyn_cast<it::KernelOp>(op)) {
    addDestination(kernel, dying);
  } else if (auto branch = dyn_cast<scf::IfOp>(op);
             branch && branch.elseBlock()) {
    // Each branch owns what dies in it, and so can update it in place.
    place(*branch.thenBlock(), dying);
    return place(*branch.elseBlock(), dying);
  } else {
    for (Region &region : op->getRegions())
      for (Block &block : region)
        place(block, {});
  }
  for (Value tensor : dying)
    rt::ReleaseOp::create(after, op->getLoc(), tensor);
}

void BlockOwnership::place(Block &block, const Tensors &inherited) {
  BlockOwnership ownership;
  Tensors atEntry = inherited;
  if (!isa<func::FuncOp>(block.getParentOp()))
    atEntry.insert_range(
        llvm::make_filter_range(block.getArguments(), isTensor));
  ownership.owned = atEntry;
  SmallVector<Operation *> ops;
  for (Operation &op : block) {
    ops.push_back(&op);
    ownership.owned.insert_range(
        llvm::make_filter_range(op.getResults(), isTensor));
  }
  for (Operation *op : llvm::reverse(ops))
    ownership.visit(op);
  auto builder = OpBuilder::atBlockBegin(&block);
  for (Value tensor : atEntry)
    if (ownership.dies(tensor))
      rt::ReleaseOp::create(builder, block.getParentOp()->getLoc(), tensor);
}

namespace {
struct PlaceOwnership : impl::PlaceOwnershipBase<PlaceOwnership> {
  void runOnOperation() override {
    if (failed(verifyStage(getOperation(), Stage::Trees)))
      return signalPassFailure();
    getOperation().walk([](ta::SetOp set) {
      DictionaryAttr marks = set->getDiscardableAttrDictionary();
      IRRewriter(set)
          .replaceOpWithNewOp<rt::SetEntryOp>(
              set, set.getTensor(), set.getCoordinates(), set.getValue())
          ->setDiscardableAttrs(marks);
    });
    getOperation().walk([](ta::SetSliceOp set) {
      IRRewriter(set).replaceOpWithNewOp<rt::SetSliceOp>(
          set, set.getTensor(), set.getSlice(), set.getPrefix());
    });
    for (Block &block : getOperation().getBody())
      BlockOwnership::place(block, {});
  }
};
} // namespace
} // namespace halley
