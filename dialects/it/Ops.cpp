#include "dialects/it/Domain.h"
#include "dialects/ta/Levels.h"
#include "dialects/ta/Operators.h"

using namespace mlir;

namespace halley::it {

//===-- it.kernel ---------------------------------------------------------===//

WriteOp KernelOp::getWrite() {
  WriteOp found;
  walk([&](WriteOp write) { found = write; });
  return found;
}

PartOp KernelOp::getPart() {
  auto parts = getOps<PartOp>();
  return parts.empty() ? PartOp() : *parts.begin();
}

bool KernelOp::combines(Combination combination) {
  return getPart() && getPart().getCombination() == combination;
}

bool KernelOp::assemblesInOrder() {
  return getWrite().keepsOrder() && !combines(Combination::Sort);
}

ta::Operator KernelOp::getCombinerOfTotal() {
  auto total = cast<OpResult>(getBody()->back().getOperand(0));
  return cast<ForOp>(total.getOwner()).getCombiner(total.getResultNumber());
}

static LogicalResult verifyYield(Operation *owner, Block &body,
                                 TypeRange wanted) {
  if (body.empty() || !isa<YieldOp>(body.back()) ||
      body.back().getOperandTypes() != wanted)
    return wanted.empty() ? owner->emitOpError("must yield nothing")
                          : owner->emitOpError("must yield ") << wanted;
  return success();
}

/// Whether the parts' results can be combined as `part` says. `divided` uses
/// it.
static bool canCombine(KernelOp kernel, PartOp part, Operation *divided) {
  WriteOp write = kernel.getWrite();
  auto loop = dyn_cast<ForOp>(divided);
  if ((loop && !loop.getInitial().empty()) ||
      llvm::any_of(part->getOperands(), [&](Value operand) {
        return operand.getParentBlock() == kernel.getBody();
      }))
    return false;
  switch (part.getCombination()) {
  case Combination::Fold: {
    auto total =
        write ? ForOp()
              : kernel.getBody()->back().getOperand(0).getDefiningOp<ForOp>();
    return total && total.getKind() == LoopKind::Reduction;
  }
  case Combination::Disjoint:
    return write && write.isPositional();
  case Combination::Accumulate:
    return write && write.getKind() == WriteKind::Accumulate;
  case Combination::Concatenate:
    return write && write.keepsOrder();
  case Combination::Sort:
    return write && !write.isPositional();
  }
}

LogicalResult KernelOp::verifyRegions() {
  ta::TensorType format = getFormat();
  if (failed(verifyYield(*this, *getBody(),
                         format ? TypeRange()
                                : TypeRange((*this)->getResultTypes()))))
    return failure();
  int writes = 0;
  walk([&](WriteOp) { ++writes; });
  if (writes != (format ? 1 : 0))
    return emitOpError(
        "needs one it.write for a tensor, and none for a scalar");
  if (getSizes().size() != (format ? format.getRank() : 0))
    return emitOpError("needs a size for each dimension");
  if (getFill().getType() != ta::elementTypeOf(getType()))
    return emitOpError("needs a fill of its result's element type");
  if (getInto() && (getInto().getType() != format || !knowsPositions()))
    return emitOpError("can only update a dense tensor of its result's type, "
                       "or one that it shares");
  if ((getSharedLevels() > 0) != static_cast<bool>(getShares()))
    return emitOpError("needs a tensor to share levels with, and their number");
  if (getDestination() &&
      (getDestination().getType() != format || !getWrite().isPositional()))
    return emitOpError(
        "can only have a destination of its result's type, to store to");
  if ((getLargest() || getDeferred()) && !(format && getWrite().keepsOrder()))
    return emitOpError("can only drop or defer fibres that it makes in order");
  for (PartOp part : getOps<PartOp>())
    if (part != getPart() || !part->hasOneUse() ||
        !canCombine(*this, part, *part->user_begin()))
      return emitOpError("can have one it.part, with one use, and a "
                         "combination that suits its result");
  return success();
}

//===-- it.for ------------------------------------------------------------===//

void ForOp::build(OpBuilder &builder, OperationState &state, Value size,
                  Value domain, StringRef indexName, TypeRange results,
                  ValueRange initial, ArrayRef<ta::Operator> combiners) {
  auto numbers = llvm::map_to_vector(
      combiners, [](ta::Operator op) { return static_cast<int32_t>(op); });
  build(builder, state, results, size, domain, /*part=*/Value(), initial,
        indexName, combiners.empty() ? LoopKind::Ordered : LoopKind::Reduction,
        builder.getI32ArrayAttr(numbers), /*until=*/IntegerAttr(),
        /*axis=*/nullptr);
  Block &body = state.regions.front()->emplaceBlock();
  body.addArgument(builder.getIndexType(), state.location);
  for (LevelOp level : levelsOf(domain))
    body.addArgument(level.getCursorType(), state.location);
  for (Type type : initial.getTypes())
    body.addArgument(type, state.location);
}

YieldOp ForOp::getYield() { return cast<YieldOp>(getBody()->back()); }

LogicalResult ForOp::verifyRegions() {
  if (!(*this)->getParentOfType<KernelOp>() || !getDomain().getDefiningOp())
    return emitOpError("must be inside a kernel, with its domain");
  SmallVector<Type> expected = {IndexType::get(getContext())};
  for (LevelOp level : levelsOf(getDomain()))
    expected.push_back(level.getCursorType());
  llvm::append_range(expected, getInitial().getTypes());
  if (!llvm::equal(getBody()->getArgumentTypes(), expected))
    return emitOpError("needs a cursor for each level of its domain");
  bool reduces = getKind() == LoopKind::Reduction;
  if (getCombiners().size() != (reduces ? getNumResults() : 0) ||
      (getKind() != LoopKind::Ordered && !getInitial().empty()) ||
      (!reduces && getInitial().getTypes() != getResultTypes()))
    return emitOpError("has a result for each combiner of a reduction, or for "
                       "each value that an ordered loop carries");
  for (unsigned n : llvm::seq(getCombiners().size()))
    if (!ta::foldsFromIdentity(getCombiner(n)) ||
        (getType(n).isInteger(1) && !ta::traitsOf(getCombiner(n)).givesTruth))
      return emitOpError(
          "needs combiners that fold from an identity of their type");
  if (std::optional<uint64_t> until = getUntil();
      until && (*until >= getInitial().size() || !getType(*until).isInteger(1)))
    return emitOpError("can only stop on an i1 that it carries");
  if ((reduces || getUntil()) && !isMemoryEffectFree(*this))
    return emitOpError("cannot write if it reduces or stops early");
  return verifyYield(*this, *getBody(), getResultTypes());
}

/// A reduction need not fold a result that nothing uses.
LogicalResult ForOp::canonicalize(ForOp loop, PatternRewriter &rewriter) {
  if (loop.getKind() != LoopKind::Reduction)
    return failure();
  llvm::BitVector unused;
  SmallVector<Attribute> combiners;
  SmallVector<Value> terms;
  YieldOp yield = loop.getYield();
  for (auto [result, combiner, term] :
       llvm::zip(loop.getResults(), loop.getCombiners(), yield.getValues())) {
    unused.push_back(result.use_empty());
    if (result.use_empty())
      continue;
    combiners.push_back(combiner);
    terms.push_back(term);
  }
  if (unused.none())
    return failure();
  rewriter.setInsertionPoint(yield);
  rewriter.replaceOpWithNewOp<YieldOp>(yield, terms);
  loop.setCombinersAttr(rewriter.getArrayAttr(combiners));
  rewriter.eraseOpResults(loop, unused);
  return success();
}

//===-- Cursors -----------------------------------------------------------===//

LogicalResult CursorType::verify(function_ref<InFlightDiagnostic()> emitError,
                                 ta::TensorType format, unsigned depth) {
  if (depth > format.getRank())
    return emitError() << "a cursor cannot be deeper than its tensor's rank";
  return success();
}

bool CursorType::hasPositionsOf(unsigned level) const {
  return level < getDepth() && ta::traitsOf(getFormat(), level).hasCrd &&
         llvm::none_of(
             llvm::seq(level, getDepth() - 1),
             [&](unsigned above) { return getFormat().isUnique(above); });
}

static LogicalResult verifyDescends(Operation *op, CursorType parent) {
  return parent.isLeaf() ? op->emitOpError("has no level to descend to")
                         : success();
}

LogicalResult LocateOp::verify() {
  if (getParent().getDefiningOp<SpanOp>())
    return emitOpError("cannot search several fibres at once");
  if (Value table = getTable())
    if (auto level = table.getDefiningOp<LevelOp>();
        !level || !level.getTabulated() || level.getParent() != getParent())
      return emitOpError("needs a table of its own level");
  return verifyDescends(*this, getParent().getType());
}

LogicalResult SpanOp::verify() {
  return verifyDescends(*this, getParent().getType());
}

LogicalResult CoordinateOp::verify() {
  CursorType cursor = getCursor().getType();
  if (!cursor.hasPositionsOf(getLevel()))
    return emitOpError("needs a level with the cursor's own positions");
  return success();
}

LogicalResult LevelOp::verify() {
  CursorType parent = getParent().getType();
  if (failed(verifyDescends(*this, parent)))
    return failure();
  if (!ta::traitsOf(parent.getFormat(), parent.getDepth()).canDrive())
    return emitOpError("needs a level that stores its coordinates");
  return success();
}

LogicalResult LoadOp::verify() {
  CursorType cursor = getCursor().getType();
  if (!cursor.isLeaf() ||
      cursor.getFormat().getLevels() != getTensor().getType().getLevels())
    return emitOpError("needs a cursor beneath all of the tensor's levels");
  return success();
}

//===-- Results -----------------------------------------------------------===//

bool WriteOp::divides(ForOp loop) {
  return llvm::is_contained(getCoordinates(), loop.getCoordinate());
}

SmallVector<ForOp> WriteOp::getLoops() {
  SmallVector<ForOp> loops;
  for (Operation *op = (*this)->getParentOp(); isa<ForOp>(op);
       op = op->getParentOp())
    loops.insert(loops.begin(), cast<ForOp>(op));
  return loops;
}

SmallVector<Value> WriteOp::getLoopCoordinates() {
  SmallVector<Value> coordinates;
  for (ForOp loop : getLoops())
    if (divides(loop) || !hasAtMostOne(loop.getDomain()))
      coordinates.push_back(loop.getCoordinate());
  return coordinates;
}

static LogicalResult verifyCoordinates(Operation *op, size_t count) {
  auto kernel = op->getParentOfType<KernelOp>();
  if (!kernel || !kernel.getFormat() || kernel.getFormat().getRank() != count)
    return op->emitOpError("does not match the levels of its kernel's result");
  return success();
}

LogicalResult DrainOp::verify() {
  if (failed(verifyCoordinates(*this, getCoordinates().size() + 1)))
    return failure();
  WriteOp write = (*this)->getParentOfType<KernelOp>().getWrite();
  if (!write || write.getKind() != WriteKind::Workspace)
    return emitOpError("has no workspace to empty");
  return success();
}

LogicalResult WriteOp::verify() {
  if (failed(verifyCoordinates(*this, getCoordinates().size())))
    return failure();
  auto kernel = (*this)->getParentOfType<KernelOp>();
  if (!isa<ForOp, KernelOp>((*this)->getParentOp()))
    return emitOpError("must be directly in a loop or a kernel");
  if (keepsOrder() && kernel.knowsPositions())
    return emitOpError("appends to a level that is shared or dense");
  uint64_t depth = getNear() ? getNear().getType().getDepth() : 0;
  if (isPositional() &&
      (!kernel.knowsPositions() || depth != kernel.getSharedLevels()))
    return emitOpError("has no position in a level that is assembled");
  bool folds =
      getKind() == WriteKind::Accumulate || getKind() == WriteKind::Workspace;
  if (folds && !kernel.getCombiner())
    return emitOpError("needs its kernel to have a combiner");
  if (getKind() == WriteKind::Workspace &&
      !kernel.walk([](DrainOp) { return WalkResult::interrupt(); })
           .wasInterrupted())
    return emitOpError("needs an it.drain for its workspace");
  if (!kernel.getInto() && getValue().getType() != kernel.getFill().getType())
    return emitOpError("needs a value of its result's element type");
  if (getKind() == WriteKind::Append &&
      !llvm::equal(getLoopCoordinates(), getCoordinates()))
    return emitOpError("appends out of order");
  return success();
}

} // namespace halley::it
