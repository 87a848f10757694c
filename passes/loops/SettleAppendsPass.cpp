// Lets a loop append to a tensor such as CSR in amortised constant time. A new
// last entry moves the bounds of all later rows. A *lazy* change leaves those
// as they are, and each op that reads them first *settles* as many as it needs.
//
//   scf.for { %B = rt.set_entry %A[%r, %c];  read row %r of %B }
//   =>  scf.for { %B = rt.set_entry %A[%r, %c] lazy
//                 rt.settle %B through %r;  read row %r of %B }
//       rt.settle %result
#include "dialects/ta/Levels.h"
#include "dialects/ta/Operators.h"
#include "passes/Passes.h"
#include "passes/support/Flow.h"
#include "passes/support/Target.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_SETTLEAPPENDS
#include "passes/Passes.h.inc"

static bool isInLoop(Value value) {
  return static_cast<bool>(
      value.getParentRegion()->getParentOfType<LoopLikeOpInterface>());
}

/// The value from outside the kernel that `coordinate` always equals, if any.
static Value fixedValueOf(Value coordinate, it::KernelOp kernel) {
  if (!kernel.defines(coordinate))
    return coordinate;
  if (auto cast = coordinate.getDefiningOp<arith::IndexCastOp>())
    return fixedValueOf(cast.getIn(), kernel);
  auto loop = dyn_cast<it::ForOp>(coordinate.getParentRegion()->getParentOp());
  auto point = loop && loop.getCoordinate() == coordinate
                   ? loop.getDomain().getDefiningOp<it::PointOp>()
                   : it::PointOp();
  return point ? fixedValueOf(point.getCoordinate(), kernel) : Value();
}

/// Without `last`, all of the tensor is settled.
static void settleBefore(Operation *op, Value tensor, Value last) {
  OpBuilder builder(op);
  rt::SettleOp::create(
      builder, op->getLoc(), tensor,
      last ? ta::emitCast(builder, op->getLoc(), last, builder.getIndexType())
           : last);
}

/// Settles what a use in or by `kernel` needs.
static void settleForKernel(OpOperand &use, it::KernelOp kernel) {
  Operation *user = use.getOwner();
  if (isa<it::RootOp>(user)) {
    for (Operation *next : user->getUsers()) {
      auto locate = dyn_cast<it::LocateOp>(next);
      settleBefore(kernel, use.get(),
                   locate ? fixedValueOf(locate.getCoordinate(), kernel)
                          : Value());
    }
  } else if (isa<it::PartOp>(user) ||
             (user == kernel && !kernel.getDestination())) {
    settleBefore(kernel, use.get(), {});
  }
}

/// Settles what `use` needs, and gives the values that may then be the same
/// tensor, or follow from it lazily.
static SmallVector<Value, 2> settleFor(OpOperand &use) {
  Operation *user = use.getOwner();
  if (isControl(user))
    return successorsOf(use);
  if (auto set = dyn_cast<rt::SetEntryOp>(user))
    settleBefore(set, use.get(),
                 set.getType().byLevel(set.getCoordinates()).front());
  if (isa<rt::SetEntryOp, rt::SetSliceOp, rt::WritableOp, arith::SelectOp>(
          user))
    return {user->getResult(0)};
  auto kernel = isa<it::KernelOp>(user) ? cast<it::KernelOp>(user)
                                        : user->getParentOfType<it::KernelOp>();
  if (kernel)
    settleForKernel(use, kernel);
  else if (!isa<rt::RetainOp, rt::ReleaseOp, rt::SettleOp, ta::DimOp, ta::NnzOp,
                ta::KeepOp>(user))
    settleBefore(user, use.get(), {});
  if (user == kernel && kernel.getDestination() == use.get())
    return {kernel.getResult()};
  return {};
}

namespace {
struct SettleAppends : impl::SettleAppendsBase<SettleAppends> {
  void runOnOperation() override {
    llvm::SetVector<Value> unsettled;
    auto makeLazy = [&](auto set) {
      if (isInLoop(set) && !isOnGpu(set) && !set.getType().isDense() &&
          ta::traitsOf(set.getType(), 0).hasEveryCoordinate) {
        set.setLazy(true);
        unsettled.insert(set);
      }
    };
    getOperation().walk([&](rt::SetEntryOp set) { makeLazy(set); });
    getOperation().walk([&](rt::SetSliceOp set) { makeLazy(set); });

    for (size_t next = 0; next < unsettled.size(); ++next) {
      Value tensor = unsettled[next];
      if (!isInLoop(tensor)) {
        settleBefore(tensor.getDefiningOp()->getNextNode(), tensor, {});
        continue;
      }
      for (OpOperand *use :
           llvm::to_vector(llvm::make_pointer_range(tensor.getUses())))
        unsettled.insert_range(settleFor(*use));
    }
  }
};
} // namespace
} // namespace halley
