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

ForOp KernelOp::getOuterLoop() {
  if (WriteOp write = getWrite()) {
    SmallVector<ForOp> loops = write.getLoops();
    return loops.empty() ? ForOp() : loops.front();
  }
  return cast<YieldOp>(getBody()->back()).getValue().getDefiningOp<ForOp>();
}

/// Null if the block, which is not verified yet, ends otherwise.
static YieldOp yieldOf(Block &body) {
  return body.empty() ? YieldOp() : dyn_cast<YieldOp>(body.back());
}

static LogicalResult verifyYield(Operation *owner, Block &body, Type wanted) {
  YieldOp yield = yieldOf(body);
  if (!yield ||
      (yield.getValue() ? yield.getValue().getType() : Type()) != wanted)
    return wanted ? owner->emitOpError("must yield ") << wanted
                  : owner->emitOpError("must yield nothing");
  return success();
}

LogicalResult KernelOp::verifyRegions() {
  ta::TensorType format = getFormat();
  if (failed(verifyYield(*this, *getBody(), format ? Type() : getType())))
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
  if (getInto() && (getInto().getType() != format || !format.isDense()))
    return emitOpError("can only update a dense tensor of its result's type");
  if ((getSharedLevels() > 0) != static_cast<bool>(getShares()))
    return emitOpError("needs a tensor to share levels with, and their number");
  if (getPartitioned() && !getOuterLoop())
    return emitOpError("has no outer loop to partition");
  return success();
}

//===-- it.for ------------------------------------------------------------===//

void ForOp::build(OpBuilder &builder, OperationState &state, Value size,
                  Value domain, StringRef indexName,
                  std::optional<ta::Operator> reduction, Type total) {
  auto &properties = state.getOrAddProperties<Properties>();
  properties.indexName = builder.getStringAttr(indexName);
  state.addOperands({size, domain});
  if (reduction) {
    properties.reduction =
        ta::OperatorAttr::get(builder.getContext(), *reduction);
    state.addTypes({total, builder.getI1Type()});
  }
  Block &body = state.addRegion()->emplaceBlock();
  body.addArgument(builder.getIndexType(), state.location);
  for (LevelOp level : levelsOf(domain))
    body.addArgument(level.getCursorType(), state.location);
}

YieldOp ForOp::getYield() { return cast<YieldOp>(getBody()->back()); }

LogicalResult ForOp::verifyRegions() {
  if (!(*this)->getParentOfType<KernelOp>() || !getDomain().getDefiningOp())
    return emitOpError("must be inside a kernel, with its domain");
  SmallVector<Type> expected = {IndexType::get(getContext())};
  for (LevelOp level : levelsOf(getDomain()))
    expected.push_back(level.getCursorType());
  if (!llvm::equal(getBody()->getArgumentTypes(), expected))
    return emitOpError("needs a cursor for each level of its domain");
  std::optional<ta::Operator> reduction = getReduction();
  if (getNumResults() != (reduction ? 2 : 0) ||
      (reduction && !ta::traitsOf(*reduction).reduces))
    return emitOpError("has two results if it reduces, and otherwise none");
  if (!reduction || !ta::traitsOf(*reduction).givesCoordinate)
    return verifyYield(*this, *getBody(),
                       reduction ? getTotal().getType() : Type());
  YieldOp yield = yieldOf(*getBody());
  return yield && yield.getValue() ? success()
                                   : emitOpError("must yield a number");
}

/// An absent term is the identity, so its presence matters only to `found`.
LogicalResult ForOp::canonicalize(ForOp loop, PatternRewriter &rewriter) {
  YieldOp yield = loop.getYield();
  std::optional<ta::Operator> reduction = loop.getReduction();
  if (!reduction || !ta::foldsFromIdentity(*reduction) || !yield.getPresent() ||
      !loop.getFound().use_empty())
    return failure();
  Operation *presence = yield.getPresent().getDefiningOp();
  rewriter.modifyOpInPlace(yield, [&] { yield.getPresentMutable().clear(); });
  // The driver does not see that an op in place has lost a use, and may be
  // dead.
  if (presence)
    rewriter.modifyOpInPlace(presence, [] {});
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
  if (ta::traitsOf(parent.getFormat(), parent.getDepth()).isFull)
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
  return llvm::map_to_vector(getLoops(),
                             [](ForOp loop) { return loop.getCoordinate(); });
}

static LogicalResult verifyCoordinates(Operation *op, size_t count) {
  auto kernel = op->getParentOfType<KernelOp>();
  if (!kernel || !kernel.getFormat() || kernel.getFormat().getRank() != count)
    return op->emitOpError("does not match the levels of its kernel's result");
  return success();
}

LogicalResult DrainOp::verify() {
  return verifyCoordinates(*this, getCoordinates().size() + 1);
}

LogicalResult WriteOp::verify() {
  if (failed(verifyCoordinates(*this, getCoordinates().size())))
    return failure();
  auto kernel = (*this)->getParentOfType<KernelOp>();
  bool appends =
      getKind() == WriteKind::Append || getKind() == WriteKind::Scatter;
  if (appends && kernel.knowsPositions())
    return emitOpError("appends to a level that is shared or dense");
  uint64_t depth = getNear() ? getNear().getType().getDepth() : 0;
  if (isPositional() &&
      (!kernel.knowsPositions() || depth != kernel.getSharedLevels()))
    return emitOpError("has no position in a level that is assembled");
  bool folds =
      getKind() == WriteKind::Accumulate || getKind() == WriteKind::Scatter;
  if (folds && !kernel.getCombiner())
    return emitOpError("needs its kernel to have a combiner");
  if (getKind() == WriteKind::Append &&
      !llvm::equal(getLoopCoordinates(), getCoordinates()))
    return emitOpError("appends out of order");
  return success();
}

} // namespace halley::it
