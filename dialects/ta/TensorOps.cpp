#include "dialects/ta/Elements.h"
#include "dialects/ta/Levels.h"

#include <algorithm>

using namespace mlir;

namespace halley::ta {

static bool isDenseVector(Type type) {
  auto tensor = cast<TensorType>(type);
  return tensor.isDense() && tensor.getRank() == 1;
}

LogicalResult LiteralOp::verify() {
  if (!getType().isDense())
    return emitOpError("must be dense");
  if (llvm::product_of(getShape()) != std::ssize(getValues()))
    return emitOpError("needs a value for each point of its shape");
  if (llvm::any_of(getValues().getTypes(), [&](Type type) {
        return type != getType().getElementType();
      }))
    return emitOpError("needs values of its element type");
  return success();
}

LogicalResult DimOp::verify() {
  if (getDimension() >= getTensor().getType().getRank())
    return emitOpError("asks for a dimension past the rank");
  return success();
}

OpFoldResult DimOp::fold(FoldAdaptor) {
  Operation *maker = getTensor().getDefiningOp();
  if (!maker)
    return {};
  uint64_t dimension = getDimension();
  return llvm::TypeSwitch<Operation *, OpFoldResult>(maker)
      .Case<EmptyOp, PackOp>([&](auto op) { return op.getSizes()[dimension]; })
      .Case(
          [&](StatementOp op) { return op.getSizes()[op.getAt()[dimension]]; })
      .Case([&](LiteralOp op) {
        return Builder(getContext()).getIndexAttr(op.getShape()[dimension]);
      })
      .Default(OpFoldResult());
}

LogicalResult PackOp::verify() {
  if (getArrays().size() != 1 + getType().getNumIndexArrays() ||
      !llvm::all_of(getArrays().getTypes(), isDenseVector))
    return emitOpError("needs a dense vector for each array of its format");
  return success();
}

LogicalResult UnpackOp::verify() {
  if (getWhich() > getTensor().getType().getNumIndexArrays() ||
      !isDenseVector(getType()))
    return emitOpError("gives one of the format's arrays, as a dense vector");
  return success();
}

TensorType AlongOp::typeFor(Along kind, TensorType source) {
  switch (kind) {
  case Along::Sum:
    return source;
  case Along::Rank:
    return source.withElementType(IntegerType::get(source.getContext(), 64));
  case Along::Top:
    SmallVector<LevelKind> levels(source.getLevels());
    levels.back() = LevelKind::CU;
    return TensorType::get(source.getContext(), source.getElementType(), levels,
                           source.getDimensions(), source.getIndexWidth());
  }
}

LogicalResult AlongOp::verify() {
  TensorType source = getSource().getType();
  if (!llvm::is_contained({LevelKind::D, LevelKind::CU},
                          source.getLevels().back()))
    return emitOpError("needs a last level of kind D or CU");
  if (getType() != typeFor(getKind(), source))
    return emitOpError("gives the type ") << typeFor(getKind(), source);
  if (getKind() != Along::Sum && isa<ComplexType>(source.getElementType()))
    return emitOpError("cannot order complex numbers");
  if (static_cast<bool>(getCount()) != (getKind() == Along::Top))
    return emitOpError("takes a count for top, and only then");
  return success();
}

SmallVector<Type> FactoriseOp::typesFor(Factorisation kind, TypeRange tensors) {
  bool solves = kind == Factorisation::Solve;
  if (tensors.size() != (solves ? 2 : 1) ||
      !llvm::all_of(tensors, llvm::IsaPred<TensorType>))
    return {};
  auto a = cast<TensorType>(tensors.front()),
       b = cast<TensorType>(tensors.back());
  unsigned rank = a.getRank();
  if (rank < 2 || !b.isDense() || (!a.isDense() && rank > 2) ||
      (b.getRank() != rank && b.getRank() != rank - 1))
    return {};
  Type real = partTypeOf(a.getElementType()),
       other = partTypeOf(b.getElementType());
  if (findElement(real) < findElement(other))
    real = other;
  if (real.isInteger())
    real = Float64Type::get(a.getContext());
  bool isComplex = isa<ComplexType>(a.getElementType()) ||
                   isa<ComplexType>(b.getElementType());
  auto dense = [&](unsigned levels, bool isReal = false) -> Type {
    Type element = isComplex && !isReal ? ComplexType::get(real) : real;
    return TensorType::inOrder(element,
                               SmallVector<LevelKind>(levels, LevelKind::D),
                               a.getIndexWidth());
  };
  switch (kind) {
  case Factorisation::Solve:
  case Factorisation::Cholesky:
    return {dense(b.getRank())};
  case Factorisation::Qr:
    return {dense(rank), dense(rank)};
  case Factorisation::Eigh:
    return {dense(rank - 1, /*isReal=*/true), dense(rank)};
  case Factorisation::Svd:
    return {dense(rank), dense(rank - 1, /*isReal=*/true), dense(rank)};
  }
}

LogicalResult FactoriseOp::inferReturnTypes(MLIRContext *,
                                            std::optional<Location> loc,
                                            Adaptor op,
                                            SmallVectorImpl<Type> &types) {
  types = typesFor(op.getKind(), op.getTensors().getTypes());
  return types.empty() ? emitOptionalError(loc, "these operands do not suit ",
                                           stringifyEnum(op.getKind()))
                       : success();
}

LogicalResult ShiftOp::verify() {
  if (getLevel() >= getType().getRank() ||
      !traitsOf(getType(), getLevel()).hasCrd)
    return emitOpError("needs a level that stores its coordinates");
  return success();
}

LogicalResult ConvertOp::verify() {
  TensorType source = getSource().getType();
  if (source.getElementType() != getType().getElementType())
    return emitOpError("must keep the element type");
  if (source.isDense() && !getType().isDense())
    return emitOpError("cannot make a dense tensor sparse");
  auto dimensions = llvm::to_vector(llvm::seq<int64_t>(source.getRank()));
  if (!std::ranges::is_permutation(getFrom(), dimensions))
    return emitOpError("must take each dimension of its source once");
  return success();
}

LogicalResult ContractOp::verify() {
  size_t dimensions = 0;
  for (TensorType type : {getLhs().getType(), getRhs().getType(), getType()}) {
    if (!type.isDense() || !isInexact(type.getElementType()) ||
        type.getElementType() != getType().getElementType())
      return emitOpError("needs dense tensors of one real or complex type");
    dimensions += type.getRank();
  }
  if (getIndices().size() != dimensions)
    return emitOpError("needs an index for each dimension");
  if (llvm::any_of(getIndices(), [&](int64_t index) {
        return llvm::count(getIndices(), index) < 2;
      }))
    return emitOpError("needs each index in two of its three tensors");
  return success();
}

/// Gives how many of the indices are the result's.
static FailureOr<int64_t> verifyNetwork(auto op) {
  int64_t count = op.getFactors().size(), levels = 0;
  for (Type type : op.getFactors().getTypes())
    levels += cast<TensorType>(type).getRank();
  if (count < 2 || count > NetworkOp::most ||
      std::ssize(op.getLabels()) != count ||
      !llvm::all_equal(
          llvm::map_range(op.getFactors().getTypes(), elementTypeOf)))
    return op.emitOpError(
        "needs 2 to 64 factors of one element type, and their labels");
  auto isIndex = [&](auto item) {
    int64_t least = std::cmp_less(item.index(), levels) ? 0 : -1;
    return least <= item.value() && item.value() < std::ssize(op.getSizes());
  };
  if (op.getSizes().size() > NetworkOp::most ||
      std::ssize(op.getIndices()) <= levels ||
      !llvm::all_of(llvm::enumerate(op.getIndices()), isIndex))
    return op.emitOpError("needs one of at most 64 indices for each level");
  auto isMade = [&](auto item) {
    return std::cmp_less(item.value(), count + item.index() / 2);
  };
  if (!std::ranges::is_permutation(op.getWritten(),
                                   llvm::to_vector(llvm::seq(2 * count - 2))) ||
      !llvm::all_of(llvm::enumerate(op.getWritten()), isMade))
    return op.emitOpError("must multiply each factor and earlier product once");
  return std::ssize(op.getIndices()) - levels;
}

LogicalResult NetworkOp::verify() {
  FailureOr<int64_t> rank = verifyNetwork(*this);
  if (succeeded(rank) && rank != int64_t{getType().getRank()})
    return emitOpError("needs an index for each level of its result");
  return success(succeeded(rank));
}

LogicalResult KeepsOrderOp::verify() {
  return success(succeeded(verifyNetwork(*this)));
}

} // namespace halley::ta
