// Makes one function of each *sweep*: a loop of the program that works on
// scalars, single entries and slices. Its kernels move into it, so an iteration
// launches and allocates nothing, and LLVM optimises it as it would in C.
//
//   scf.for %r { %s = rt.reduce @row(%r);  rt.set_entry %x[%r] = %s }
//   =>  rt.sweep @line3.sweep(...), which is
//       scf.for %r { %s = scf.for %p in row %r { ... }
//                    memref.store %s, values of (rt.writable %x)[%r] }
#include "passes/Passes.h"
#include "passes/support/Explain.h"
#include "passes/support/Flow.h"
#include "passes/support/IndexBuilder.h"
#include "passes/support/Statement.h"
#include "passes/support/Target.h"
#include "passes/sweep/Inline.h"
#include "passes/sweep/Ownership.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_FORMSWEEPS
#include "passes/Passes.h.inc"

/// Whether `op` may take far longer than a call does.
static bool isHeavy(Operation *op) {
  return isOnGpu(op) ||
         (!isControl(op) && !isMemoryEffectFree(op) &&
          !isa<memref::MemRefDialect>(op->getDialect()) &&
          !isa<ta::CheckOp, ta::PollOp, ta::KeepOp, ta::RandomKeyOp,
               ta::BeginStatementOp, ta::NoteOp, ta::WeighOp, ta::SaveOp,
               ta::RestoreOp, rt::RetainOp, rt::ReleaseOp, rt::WritableOp,
               rt::SetEntryOp, rt::SettleOp, rt::SeekOp, rt::ListOp>(op));
}

/// The time that LLVM takes to optimise a loop grows faster than its length.
static bool isShort(Operation *loop) {
  constexpr int64_t mostChanges = 64, mostOps = 3000;
  SmallVector<Operation *> ops = opsIn<Operation *>(loop);
  return std::ssize(ops) <= mostOps &&
         llvm::count_if(ops, llvm::IsaPred<rt::SetEntryOp, rt::WritableOp>) <=
             mostChanges;
}

/// What a branch holds may be rare, and so does not count.
static bool isSweep(Operation *loop, SymbolTable &symbols) {
  return isShort(loop) &&
         !loop->walk<WalkOrder::PreOrder>([&](Operation *op) {
                if (isa<scf::IfOp>(op))
                  return WalkResult::skip();
                Operation *source = isa<ta::UnpackOp>(op)
                                        ? op->getOperand(0).getDefiningOp()
                                        : op;
                return !isHeavy(op) || launchesSlice(op) ||
                               (source && listsCoordinates(source, symbols))
                           ? WalkResult::advance()
                           : WalkResult::interrupt();
              })
              .wasInterrupted();
}

/// Moves `loop` into a function of its own.
static void outline(Operation *loop, SymbolTable &symbols) {
  llvm::SetVector<Value> inputs(llvm::from_range, loop->getOperands());
  getUsedValuesDefinedAbove(loop->getRegions(), inputs);
  auto isConstant = [](Value v) { return matchPattern(v, m_Constant()); };
  Values arguments = llvm::filter_to_vector(inputs, std::not_fn(isConstant));

  Location loc = loop->getLoc();
  OpBuilder caller(loop);
  auto function = func::FuncOp::create(
      loc, llvm::formatv("line{0}.sweep", lineOf(loc)).str(),
      caller.getFunctionType(ValueRange(arguments).getTypes(),
                             loop->getResultTypes()));
  function.setPrivate();
  symbols.insert(function);
  loop->replaceAllUsesWith(rt::SweepOp::create(
      caller, loc, loop->getResultTypes(), function.getName(), arguments));

  auto inside = OpBuilder::atBlockEnd(function.addEntryBlock());
  IRMapping mapping;
  mapping.map(arguments, function.getArguments());
  for (Value constant : llvm::make_filter_range(inputs, isConstant))
    inside.clone(*constant.getDefiningOp(), mapping);
  loop->moveBefore(func::ReturnOp::create(inside, loc, loop->getResults()));
  loop->walk([&](Operation *op) {
    for (OpOperand &operand : op->getOpOperands())
      operand.set(mapping.lookupOrDefault(operand.get()));
  });
}

/// A poll reads the clock, which takes longer than a light iteration.
static void thinPolls(Operation *loop) {
  constexpr int64_t iterationsPerPoll = 64;
  auto polls = opsIn<ta::PollOp>(loop);
  if (polls.empty() || llvm::any_of(opsIn<Operation *>(loop), isHeavy))
    return;
  Value counter = emitCounter(loop, IndexBuilder(loop).index(0));
  for (ta::PollOp poll : polls) {
    IndexBuilder builder(poll);
    Value count = builder.add(memref::LoadOp::create(builder, counter), 1);
    memref::StoreOp::create(builder, count, counter);
    auto due = scf::IfOp::create(
        builder,
        builder.equal(builder.roundDown(count, iterationsPerPoll), count));
    poll->moveBefore(due.thenYield());
  }
}

namespace {
struct FormSweeps : impl::FormSweepsBase<FormSweeps> {
  void runOnOperation() override {
    SymbolTable symbols(getOperation());
    SmallVector<Operation *> sweeps;
    for (func::FuncOp function : getOperation().getOps<func::FuncOp>())
      function.walk<WalkOrder::PreOrder>([&](LoopLikeOpInterface loop) {
        if (!isSweep(loop, symbols))
          return WalkResult::advance();
        sweeps.push_back(loop);
        return WalkResult::skip();
      });

    int64_t lists = 0;
    for (Operation *loop : sweeps) {
      explain(loop->getLoc(),
              "loop: one kernel, with its entries and slices in line");
      outline(loop, symbols);
      for (rt::AssembleOp assemble : opsIn<rt::AssembleOp>(loop))
        if (listsCoordinates(assemble, symbols))
          inlineList(assemble, lists++, symbols);
      for (Operation *op : opsIn<Operation *>(loop))
        if (auto set = dyn_cast<rt::SetEntryOp>(op); set && !isOnGpu(set))
          inlineSetEntry(set);
        else if (launchesSlice(op))
          inlineLaunch(op, symbols);
      hoistWritable(loop);
      thinPolls(loop);
    }

    SymbolTableCollection tables;
    SymbolUserMap users(tables, getOperation());
    for (rt::KernelOp kernel : opsIn<rt::KernelOp>(getOperation()))
      if (users.useEmpty(kernel))
        kernel.erase();
  }
};
} // namespace
} // namespace halley
