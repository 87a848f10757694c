#include "passes/Explain.h"
#include "passes/Passes.h"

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
         isa<scf::ForOp, scf::WhileOp, ta::SetOp>(op);
}

/// The tensors that `op` only looks at, itself or in its regions.
static Tensors borrowedBy(Operation *op) {
  Tensors tensors;
  if (!takesOperands(op))
    tensors.insert_range(op->getOperands());
  getUsedValuesDefinedAbove(op->getRegions(), tensors);
  tensors.remove_if(std::not_fn(isTensor));
  return tensors;
}

/// An operand can become the result only at its last use.
static void keepDyingOverwrite(it::KernelOp kernel, const Tensors &dying) {
  auto reusable = llvm::filter_to_vector(
      kernel.getOverwrites(), [&](Value v) { return dying.contains(v); });
  kernel.getOverwritesMutable().assign(ArrayRef(reusable).take_front());
  if (!reusable.empty() && !kernel.getInto())
    explain(kernel.getLoc(),
            "{0}: overwrites an operand's values, unless they are shared",
            kernel.getResultName());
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
    keepDyingOverwrite(kernel, dying);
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
    for (Block &block : getOperation().getBody())
      BlockOwnership::place(block, {});
  }
};
} // namespace
} // namespace halley
