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

/// Checks what statements and ta.reduce have in common, and gives the element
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

//===-- Statements --------------------------------------------------------===//

void ComputeOp::build(OpBuilder &builder, OperationState &state, Type result,
                      StringRef label, ValueRange sizes,
                      ArrayRef<StringRef> indexNames, ArrayRef<int64_t> at,
                      TypedAttr fill) {
  build(builder, state, result, label, sizes,
        builder.getStrArrayAttr(indexNames), at,
        fill ? fill : numberAttr(elementTypeOf(result), 0), OperatorAttr(),
        /*into=*/Value(), /*shares=*/Value(),
        /*sharedLevels=*/0, /*sharesLeaves=*/false, /*unlessZero=*/{},
        DirectionAttr(), /*grouped=*/false);
  addIndices(*state.regions.front(), sizes.size(), state.location);
}

static LogicalResult verifySharing(StatementOp op, TensorType result) {
  if (!op.getShares())
    return op.getSharedLevels() == 0 && !op.getSharesLeaves()
               ? success()
               : op.emitOpError("does not say whose arrays it shares");
  TensorType source = op.getShares().getType();
  uint64_t count = op.getSharedLevels();
  if (!result || count > result.getRank() || count > source.getRank() ||
      result.getLevels().take_front(count) !=
          source.getLevels().take_front(count))
    return op.emitOpError("shares levels of other kinds than its result's");
  if (result.getIndexWidth() != source.getIndexWidth())
    return op.emitOpError("shares arrays of another width than its result's");
  return success();
}

static bool foldsAnIndex(StatementOp op) {
  return llvm::any_of(
      llvm::seq<int64_t>(std::ssize(op.getSizes())),
      [&](int64_t n) { return !llvm::is_contained(op.getAt(), n); });
}

static LogicalResult verifyStatement(StatementOp op) {
  FailureOr<Type> yielded = verifyBinder(op);
  if (failed(yielded))
    return failure();
  auto tensor = dyn_cast<TensorType>(op.getResult().getType());
  if (op.getAt().size() != (tensor ? tensor.getRank() : 0))
    return op.emitOpError("needs an index for each dimension of its result");
  auto count = static_cast<int64_t>(op.getSizes().size());
  if (llvm::any_of(op.getAt(), [&](int64_t n) { return n < 0 || n >= count; }))
    return op.emitOpError("puts its result at an index that it does not bind");
  if (foldsAnIndex(op) && (!tensor || isa<ComputeOp>(op)))
    return op.emitOpError("has an index that its result lacks; use ta.reduce");
  std::optional<Operator> combiner = op.getCombiner();
  if (combiner.has_value() != (op.getInto() || foldsAnIndex(op)))
    return op.emitOpError("needs a combiner if entries meet, and only then");
  if (combiner && (foldsAnIndex(op) ? !traitsOf(*combiner).fold
                                    : traitsOf(*combiner).arity != 2))
    return op.emitOpError("cannot combine entries by that operator");
  Type element = elementTypeOf(op.getResult().getType());
  if (op.getFill().getType() != element)
    return op.emitOpError("needs a fill of its result's element type");
  if (!op.getInto() && yielded != element)
    return op.emitOpError("must yield its result's element type");
  if (op.getInto() && (op.getInto().getType() != tensor ||
                       op.getSharedLevels() != tensor.getNumSparseLevels()))
    return op.emitOpError("can only update a dense tensor of its result's "
                          "type, or one that it shares");
  return verifySharing(op, tensor);
}

LogicalResult ComputeOp::verifyRegions() { return verifyStatement(*this); }

LogicalResult NestOp::verifyRegions() {
  if (failed(verifyStatement(*this)))
    return failure();
  if (!getShares() || getInto())
    return success();
  auto loops = cast<TensorType>(getType()).byLevel(getAt());
  loops.truncate(getSharesLeaves() ? loops.size() : getSharedLevels());
  if (!llvm::equal(loops, llvm::seq<int64_t>(std::ssize(loops))))
    return emitOpError("must walk the levels that it shares first, in order");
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

LogicalResult ReduceOp::verifyRegions() {
  FailureOr<Type> yielded = verifyBinder(*this);
  if (failed(yielded))
    return failure();
  OperatorTraits traits = traitsOf(getOp());
  if (!traits.reduces() || getSizes().empty())
    return emitOpError("needs an operator that reduces, and an index");
  if (isa<ComplexType>(*yielded) &&
      !traits.emitComplex) // NOLINT(bugprone-unchecked-optional-access)
    return emitOpError("cannot order complex numbers");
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

LogicalResult MatchOp::verify() {
  return isBoundIndex(getIndex()) ? success()
                                  : emitOpError("needs an enclosing index");
}

LogicalResult RandomOp::verify() {
  if (!llvm::all_of(getIndices(), isBoundIndex) ||
      !getType().getElementType().isF64())
    return emitOpError("gives an f64 for each point of enclosing indices");
  return success();
}

static LogicalResult verifyNumbers(Operation *op, Operator applied) {
  Type element = elementTypeOf(op->getResult(0).getType());
  if (applied == Operator::Quot && isInexact(element))
    return op->emitOpError("applies an operator on integers to reals");
  if (traitsOf(applied).needsReals && !isInexact(element))
    return op->emitOpError("applies an operator on reals to integers");
  bool isComplex = isa<ComplexType>(elementTypeOf(op->getOperand(0).getType()));
  if (isComplex ? !traitsOf(applied).emitComplex : !traitsOf(applied).emit)
    return op->emitOpError(
        "applies an operator that does not take such numbers");
  return success();
}

LogicalResult MapOp::verify() {
  if (traitsOf(getOp()).arity != 1)
    return emitOpError("needs a unary operator");
  if (getOp() != Operator::Cast && getOperand().getType() != getType())
    return emitOpError("changes the type without a cast");
  return verifyNumbers(*this, getOp());
}

LogicalResult MeetOp::verify() {
  OperatorTraits traits = traitsOf(getOp());
  if (traits.arity != 2)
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
  return verifyNumbers(*this, getOp());
}

LogicalResult JoinOp::verify() {
  if (traitsOf(getOp()).arity != 2)
    return emitOpError("needs a binary operator");
  return verifyNumbers(*this, getOp());
}

} // namespace halley::ta
