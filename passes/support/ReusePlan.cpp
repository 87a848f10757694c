#include "passes/support/ReusePlan.h"

#include "dialects/it/Domain.h"
#include "dialects/ta/Levels.h"
#include "passes/support/Statement.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;

namespace halley {

static it::ForOp loopOf(Value value) {
  return dyn_cast<it::ForOp>(isa<BlockArgument>(value)
                                 ? value.getParentBlock()->getParentOp()
                                 : value.getDefiningOp());
}

//===-- The tape ----------------------------------------------------------===//

/// In a dense first level, a position is a coordinate, which several operands
/// may share.
Value ReusePlan::columnOf(Value cursor) {
  auto locate = cursor.getDefiningOp<it::LocateOp>();
  return locate && locate.getParent().getDefiningOp<it::RootOp>() &&
                 ta::traitsOf(locate.getType().getFormat(), 0).computesPositions
             ? locate.getCoordinate()
             : cursor;
}

/// False if it takes a loop to compute `value`.
static bool addSteps(ReusePlan &plan, Value value, it::KernelOp kernel) {
  Operation *op = value.getDefiningOp();
  if (!kernel.defines(value) || isa<ta::TensorType>(value.getType()) ||
      plan.steps.contains(op))
    return true;
  it::ForOp loop = loopOf(value);
  if (isa<it::CursorType>(value.getType()) ||
      isa_and_present<it::CoordinateOp>(op) ||
      (loop && loop.getCoordinate() == value)) {
    plan.columns.insert(ReusePlan::columnOf(value));
    return true;
  }
  return !loop && llvm::all_of(op->getOperands(), [&](Value operand) {
    return addSteps(plan, operand, kernel);
  }) && plan.steps.insert(op);
}

/// A replay would skip anything else that the kernel does, such as a check.
static bool onlyWrites(it::KernelOp kernel) {
  return llvm::all_of(opsIn<Operation *>(kernel), [](Operation *op) {
    return isa<it::ITDialect>(op->getDialect()) || isMemoryEffectFree(op);
  });
}

static rt::Refill chooseRefill(ReusePlan &plan, it::KernelOp kernel) {
  constexpr size_t mostSortedColumns = 4;
  it::WriteOp write = kernel.getWrite();
  ta::TensorType format = kernel.getFormat();
  bool isOrdered = kernel.assemblesInOrder();
  if (format.getNumSparseLevels() < format.getRank())
    return rt::Refill::None;
  // A tape of a product's every multiplication would dwarf its operands.
  if (write.getKind() == it::WriteKind::Workspace &&
      kernel.getCombinerOrAny() != ta::Operator::Any)
    return isOrdered ? rt::Refill::Workspace : rt::Refill::None;
  if (!onlyWrites(kernel) || !addSteps(plan, write.getValue(), kernel))
    return rt::Refill::None;
  if (isOrdered && write.getKind() == it::WriteKind::Append)
    return rt::Refill::Appended;
  return plan.columns.size() <= mostSortedColumns ? rt::Refill::Sorted
                                                  : rt::Refill::None;
}

//===-- Merges of equal patterns ------------------------------------------===//

/// Whether a condition holds, or a domain has just its levels' coordinates,
/// where all cursors are present.
static bool followsFromPresence(Value value) {
  Operation *op = value.getDefiningOp();
  return isa_and_present<it::PresentOp, it::LevelOp>(op) ||
         matchPattern(value, m_One()) ||
         (isa_and_present<arith::AndIOp, arith::OrIOp, it::UnionOp,
                          it::IntersectOp, it::WhenOp>(op) &&
          llvm::all_of(op->getOperands(), followsFromPresence));
}

static bool isEntrywiseMerge(const ReusePlan &plan, it::KernelOp kernel) {
  it::WriteOp write = kernel.getWrite();
  ta::TensorType format = kernel.getFormat();
  SmallVector<it::ForOp> loops = write.getLoops();
  auto isSparse = [&](Value cursor) {
    return isa<it::CursorType>(cursor.getType()) &&
           plan.patterns.contains(it::tensorOf(cursor));
  };
  auto staysOnEntry = [&](Value parent, Value coordinate) {
    return !isSparse(parent) ||
           coordinate ==
               write.getCoordinates()[cast<it::CursorType>(parent.getType())
                                          .getDepth()];
  };
  if (plan.patterns.size() < 2 || loops.size() != format.getRank() ||
      llvm::any_of(plan.patterns, [&](Value tensor) {
        return cast<ta::TensorType>(tensor.getType()).getLevels() !=
               format.getLevels();
      }))
    return false;
  for (auto [level, loop] : llvm::enumerate(loops)) {
    Value coordinate = loop.getCoordinate();
    bool walksLevel = ta::traitsOf(format, level).hasEveryCoordinate
                          ? bool(loop.getDomain().getDefiningOp<it::RangeOp>())
                          : followsFromPresence(loop.getDomain());
    if (!walksLevel || coordinate != write.getCoordinates()[level] ||
        !llvm::all_of(it::levelsOf(loop.getDomain()), [&](it::LevelOp driver) {
          return staysOnEntry(driver.getParent(), coordinate);
        }))
      return false;
  }
  return (!write.getPresent() || followsFromPresence(write.getPresent())) &&
         llvm::all_of(opsIn<it::LocateOp>(kernel),
                      [&](it::LocateOp locate) {
                        return staysOnEntry(locate.getParent(),
                                            locate.getCoordinate());
                      }) &&
         llvm::all_of(plan.columns, [&](Value column) {
           return isSparse(column) &&
                  cast<it::CursorType>(column.getType()).isLeaf();
         });
}

//===-- What the pattern follows from -------------------------------------===//

/// Of `value`, which is an argument or a result of `loop`.
static void addDependences(llvm::SetVector<Value> &reached, it::ForOp loop,
                           Value value) {
  reached.insert(loop.getSize());
  reached.insert(loop.getDomain());
  bool hasInitial = !loop.getInitial().empty();
  for (size_t which : llvm::seq<size_t>(loop.getNumResults())) {
    if (value != loop.getResult(which) && loop.getUntil() != which &&
        !(hasInitial && value == loop.getCarried()[which]))
      continue;
    reached.insert(loop.getYield().getOperand(which));
    if (hasInitial)
      reached.insert(loop.getInitial()[which]);
  }
}

static void addDependences(ReusePlan &plan, it::KernelOp kernel) {
  it::WriteOp write = kernel.getWrite();
  llvm::SetVector<Value> reached = plan.columns;
  reached.insert_range(write.getCoordinates());
  if (write.getPresent())
    reached.insert(write.getPresent());
  for (it::ForOp loop : write.getLoops())
    reached.insert(loop.getCoordinate());

  for (size_t next = 0; next < reached.size(); ++next) {
    Value value = reached[next];
    if (!kernel.defines(value)) {
      if (!matchPattern(value, m_Constant()))
        (isa<ta::TensorType>(value.getType()) ? plan.values : plan.numbers)
            .insert(value);
    } else if (it::ForOp loop = loopOf(value)) {
      addDependences(reached, loop, value);
    } else if (!isa<it::RootOp, it::PartOp>(value.getDefiningOp())) {
      reached.insert_range(value.getDefiningOp()->getOperands());
    }
  }
}

bool mayRepeat(it::KernelOp kernel) {
  return kernel->getParentOfType<LoopLikeOpInterface>() ||
         kernel->getParentOfType<func::FuncOp>().getName() != "main";
}

ReusePlan::ReusePlan(it::KernelOp kernel) {
  if (!kernel.getReuse())
    return;
  if (kernel.getShares())
    patterns.insert(kernel.getShares());
  for (it::RootOp root : opsIn<it::RootOp>(kernel))
    if (!root.getTensor().getType().isDense())
      patterns.insert(root.getTensor());
  refill = chooseRefill(*this, kernel);
  isEntrywise =
      refill == rt::Refill::Appended && isEntrywiseMerge(*this, kernel);
  repeats = kernel.getReuse() == it::Reuse::History;
  if (!repeats && !isEntrywise)
    refill = rt::Refill::None;

  rowLength = std::max<int64_t>(1, std::ssize(columns));
  if (refill == rt::Refill::Sorted) {
    rowLength = static_cast<int64_t>(llvm::PowerOf2Ceil(rowLength));
  } else if (refill != rt::Refill::Appended) {
    columns.clear();
    steps.clear();
    rowLength = 0;
  }
  if (repeats)
    addDependences(*this, kernel);
}

} // namespace halley
