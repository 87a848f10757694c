// Chooses how entries reach each result. Where the result's levels are all
// shared or dense, their positions are known. Otherwise entries are appended if
// they come in storage order, go through a workspace if only the last level is
// out of order, and are sorted if need be.
//
//   it.for %i { it.for %k { it.for %j { it.write insert at[%i, %j] } } }
//   =>  it.for %i { it.for %k { it.for %j { it.write workspace at[%i, %j] } }
//                   it.drain[%i] }
#include "dialects/it/Domain.h"
#include "passes/Passes.h"
#include "passes/support/Assembly.h"
#include "passes/support/Explain.h"
#include "passes/tree/ExplainLoops.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_PLANASSEMBLY
#include "passes/Passes.h.inc"

using it::WriteKind;

static StringRef describe(WriteKind kind, it::KernelOp kernel) {
  switch (kind) {
  case WriteKind::Store:
    return "each value is stored at a known position";
  case WriteKind::Accumulate:
    return kernel.getInto()
               ? "updated in place, unless its old value is still needed"
               : "values are accumulated at known positions";
  case WriteKind::Append:
    return "entries are appended in order";
  case WriteKind::Workspace:
    return "each fibre is built in a workspace: sorted at first, and dense "
           "with a bitmap once the work pays for that";
  case WriteKind::Insert:
  case WriteKind::Collect:
    return "entries are collected, sorted and folded";
  }
}

static bool storesEveryValue(it::KernelOp kernel, it::WriteOp write) {
  SmallVector<it::ForOp> loops = write.getLoops();
  return write.getKind() == WriteKind::Store && !write.getPresent() &&
         loops.size() == write.getCoordinates().size() &&
         llvm::all_of(
             llvm::drop_begin(loops, kernel.getSharedLevels()),
             [](it::ForOp l) { return it::isWholeRange(l.getDomain()); });
}

namespace {
struct PlanAssembly : impl::PlanAssemblyBase<PlanAssembly> {
  using PlanAssemblyBase::PlanAssemblyBase;

  void runOnOperation() override {
    getOperation().walk([&](it::KernelOp kernel) {
      explainLoops(kernel);
      if (it::WriteOp write = kernel.getWrite();
          write && write.getKind() == WriteKind::Insert)
        plan(kernel, write);
    });
  }

  void plan(it::KernelOp kernel, it::WriteOp write) {
    SmallVector<Value> levels = write.getCoordinates();
    WriteKind kind = chooseAssembly(write.getLoopCoordinates(),
                                    {levels, kernel.knowsPositions(),
                                     static_cast<bool>(kernel.getInto()),
                                     kernel.getFill(), kernel.getCombiner()});
    write.setKind(optimize || kernel.knowsPositions() ? kind
                                                      : WriteKind::Collect);
    explain(kernel.getLoc(), "{0}: {1}", kernel.getResultName(),
            describe(write.getKind(), kernel));

    if (write.getKind() == WriteKind::Workspace) {
      OpBuilder builder(kernel.getContext());
      SmallVector<it::ForOp> loops = write.getLoops();
      auto *gathering = loops.begin();
      for (size_t above = levels.size() - 1; above > 0; ++gathering)
        above -= write.divides(*gathering);
      builder.setInsertionPointAfter(*gathering);
      it::DrainOp::create(builder, kernel.getLoc(),
                          ArrayRef(levels).drop_back());
    }
    kernel.setPrefills(write.isPositional() && !kernel.getInto() &&
                       !storesEveryValue(kernel, write));
    if (!kernel.getInto() &&
        (!optimize || !write.isPositional() || kernel.getPrefills()))
      kernel.getOverwritableMutable().clear();
  }
};
} // namespace
} // namespace halley
