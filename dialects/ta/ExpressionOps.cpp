#include "dialects/ta/Operators.h"

using namespace mlir;

namespace halley::ta {

bool isBoundIndex(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  return argument && isa<Binder>(argument.getOwner()->getParentOp());
}

static void addIndices(Region &body, size_t count, Location loc) {
  Block &block = body.emplaceBlock();
  for (size_t index = 0; index < count; ++index)
    block.addArgument(IndexType::get(loc.getContext()), loc);
}

static void nameIndices(Region &body, ArrayAttr names,
                        OpAsmSetValueNameFn setName) {
  for (auto [index, name] :
       llvm::zip(body.getArguments(), names.getAsValueRange<StringAttr>()))
    setName(index, name);
}

/// Checks what ta.compute and ta.reduce have in common, and gives the element
/// type of the entry that the region yields.
static FailureOr<Type> verifyBinder(Binder op) {
  Block &block = *op.getBody();
  if (block.getNumArguments() != op.getSizes().size() ||
      op.getIndexNames().size() != op.getSizes().size() ||
      !llvm::all_of(block.getArgumentTypes(), llvm::IsaPred<IndexType>))
    return op.emitOpError("needs a size and a name for each index");
  if (llvm::any_of(op.getSizes(), isBoundIndex))
    return op.emitOpError("has a size that depends on an index");
  if (block.empty() || !isa<YieldOp>(block.back()))
    return op.emitOpError("must end in ta.yield");
  for (Operation &inner : block.without_terminator())
    if (inner.getNumResults() != 1 ||
        !isa<EntryType>(inner.getResult(0).getType()))
      return inner.emitOpError("is not part of a tensor expression");
  return cast<YieldOp>(block.back()).getEntry().getType().getElementType();
}

//===-- ta.compute --------------------------------------------------------===//

void ComputeOp::build(OpBuilder &builder, OperationState &state, Type result,
                      StringRef label, ValueRange sizes,
                      ArrayRef<StringRef> indexNames, ArrayRef<int64_t> at,
                      TypedAttr fill) {
  build(builder, state, result, label, sizes,
        builder.getStrArrayAttr(indexNames), at,
        fill ? fill : numberAttr(elementTypeOf(result), 0), DirectionAttr(),
        OperatorAttr(), /*into=*/Value(), /*shares=*/Value(),
        /*sharedLevels=*/0, /*sharesLeaves=*/false, /*unlessZero=*/{});
  addIndices(*state.regions.front(), sizes.size(), state.location);
}

void ComputeOp::getAsmBlockArgumentNames(Region &body,
                                         OpAsmSetValueNameFn setName) {
  nameIndices(body, getIndexNames(), setName);
}

void ComputeOp::getEffects(
    SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  if (isa<TensorType>(getType()))
    effects.emplace_back(MemoryEffects::Allocate::get(),
                         getOperation()->getOpResult(0));
}

static LogicalResult verifyIndices(ComputeOp op) {
  auto tensor = dyn_cast<TensorType>(op.getType());
  if (op.getAt().size() != (tensor ? tensor.getRank() : 0))
    return op.emitOpError("needs an index for each dimension of its result");
  auto count = static_cast<int64_t>(op.getSizes().size());
  if (llvm::any_of(op.getAt(), [&](int64_t n) { return n < 0 || n >= count; }))
    return op.emitOpError("puts its result at an index that it does not bind");
  bool folds = op.getInto() || llvm::any_of(llvm::seq(count), [&](int64_t n) {
                 return !llvm::is_contained(op.getAt(), n);
               });
  std::optional<Operator> combiner = op.getCombiner();
  if (folds && !(combiner && traitsOf(*combiner).isBinary))
    return op.emitOpError("needs a combiner for entries that meet");
  return success();
}

static LogicalResult verifySharing(ComputeOp op) {
  if (!op.getShares())
    return op.getSharedLevels() == 0 && !op.getSharesLeaves()
               ? success()
               : op.emitOpError("does not say whose arrays it shares");
  auto result = dyn_cast<TensorType>(op.getType());
  ArrayRef<LevelKind> source = op.getShares().getType().getLevels();
  uint64_t count = op.getSharedLevels();
  if (!result || count > result.getRank() || count > source.size() ||
      result.getLevels().take_front(count) != source.take_front(count))
    return op.emitOpError("shares levels of other kinds than its result's");
  return success();
}

LogicalResult ComputeOp::verifyRegions() {
  FailureOr<Type> yielded = verifyBinder(*this);
  if (failed(yielded) || failed(verifyIndices(*this)))
    return failure();
  Type element = elementTypeOf(getType());
  if (getFill().getType() != element)
    return emitOpError("needs a fill of its result's element type");
  if (!getInto())
    return yielded == element
               ? verifySharing(*this)
               : emitOpError("must yield its result's element type");
  if (getInto().getType() != getType() || !getInto().getType().isDense())
    return emitOpError("can only update a dense tensor of its result's type");
  return success();
}

//===-- ta.reduce ---------------------------------------------------------===//

void ReduceOp::build(OpBuilder &builder, OperationState &state, Type result,
                     Operator op, ValueRange sizes,
                     ArrayRef<StringRef> indexNames) {
  auto &properties = state.getOrAddProperties<Properties>();
  properties.op = OperatorAttr::get(builder.getContext(), op);
  properties.indexNames = builder.getStrArrayAttr(indexNames);
  state.addOperands(sizes);
  state.addTypes(result);
  addIndices(*state.addRegion(), sizes.size(), state.location);
}

void ReduceOp::getAsmBlockArgumentNames(Region &body,
                                        OpAsmSetValueNameFn setName) {
  nameIndices(body, getIndexNames(), setName);
}

LogicalResult ReduceOp::verifyRegions() {
  FailureOr<Type> yielded = verifyBinder(*this);
  if (failed(yielded))
    return failure();
  OperatorTraits traits = traitsOf(getOp());
  if (!traits.reduces || getSizes().empty())
    return emitOpError("needs an operator that reduces, and an index");
  Type element = getType().getElementType();
  if (!traits.givesCoordinate)
    return yielded == element ? success()
                              : emitOpError("must keep its entries' type");
  if (getSizes().size() != 1 || !element.isInteger(64))
    return emitOpError("gives the coordinate of one index, as an i64");
  return success();
}

//===-- Entries -----------------------------------------------------------===//

LogicalResult CoordinateOp::verify() {
  if (!isBoundIndex(getIndex()) || !getType().getElementType().isInteger(64))
    return emitOpError("gives an enclosing index's coordinate, as an i64");
  return success();
}

LogicalResult RandomOp::verify() {
  if (!llvm::all_of(getIndices(), isBoundIndex) ||
      !getType().getElementType().isF64())
    return emitOpError("gives an f64 for each point of enclosing indices");
  return success();
}

static LogicalResult verifyReals(Operation *op, Operator applied) {
  if (traitsOf(applied).needsReals &&
      !isa<FloatType>(elementTypeOf(op->getResult(0).getType())))
    return op->emitOpError("applies an operator on reals to integers");
  return success();
}

LogicalResult MapOp::verify() {
  if (!traitsOf(getOp()).isUnary)
    return emitOpError("needs a unary operator");
  if (getOp() != Operator::Cast && getOperand().getType() != getType())
    return emitOpError("changes the type without a cast");
  return verifyReals(*this, getOp());
}

LogicalResult MeetOp::verify() {
  OperatorTraits traits = traitsOf(getOp());
  if (!traits.isBinary)
    return emitOpError("needs a binary operator");
  SmallVector<Type, 3> alike;
  if (!traits.ignoresLeft)
    alike.push_back(getLhs().getType());
  if (!traits.ignoresRight)
    alike.push_back(getRhs().getType());
  if (!traits.givesTruth)
    alike.push_back(getType());
  if (!llvm::all_equal(alike))
    return emitOpError("mixes types without a cast");
  return verifyReals(*this, getOp());
}

LogicalResult JoinOp::verify() {
  if (!traitsOf(getOp()).isBinary)
    return emitOpError("needs a binary operator");
  return verifyReals(*this, getOp());
}

} // namespace halley::ta
