#include "dialects/rt/RT.h"
#include "dialects/ta/Levels.h"
#include "dialects/ta/Operators.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/FunctionImplementation.h"

using namespace mlir;

namespace halley::rt {

//===-- Kernels -----------------------------------------------------------===//

ParseResult KernelOp::parse(OpAsmParser &parser, OperationState &state) {
  auto makeType = [](Builder &builder, ArrayRef<Type> arguments,
                     ArrayRef<Type> results, auto, std::string &) {
    return builder.getFunctionType(arguments, results);
  };
  return function_interface_impl::parseFunctionOp(
      parser, state, /*allowVariadic=*/false,
      getFunctionTypeAttrName(state.name), makeType,
      getArgAttrsAttrName(state.name), getResAttrsAttrName(state.name));
}

void KernelOp::print(OpAsmPrinter &printer) {
  function_interface_impl::printFunctionOp(
      printer, *this, /*isVariadic=*/false, getFunctionTypeAttrName(),
      getArgAttrsAttrName(), getResAttrsAttrName());
}

std::string markOf(ArrayKind kind) {
  return "rt." + stringifyArrayKind(kind).str();
}

std::optional<ArrayRole> roleOf(Value array) {
  if (auto view = array.getDefiningOp<AsRealsOp>())
    return roleOf(view.getArray());
  auto argument = dyn_cast<BlockArgument>(array);
  auto kernel = dyn_cast<KernelOp>(array.getParentRegion()->getParentOp());
  if (!argument || !kernel || !isa<MemRefType>(array.getType()))
    return std::nullopt;
  for (ArrayKind kind : {ArrayKind::Pos, ArrayKind::Crd})
    if (Attribute level =
            kernel.getArgAttr(argument.getArgNumber(), markOf(kind)))
      return ArrayRole{kind, level};
  return ArrayRole{ArrayKind::Values};
}

void KernelOp::getAsmBlockArgumentNames(Region &, OpAsmSetValueNameFn setName) {
  for (BlockArgument argument : getArguments())
    if (std::optional<ArrayRole> role = roleOf(argument))
      setName(argument, stringifyArrayKind(role->kind));
    else if (argument.getArgNumber() < 2)
      setName(argument, argument.getArgNumber() == 0 ? "begin" : "end");
}

LogicalResult KernelOp::verify() {
  if (llvm::any_of(getArgumentTypes(), llvm::IsaPred<ta::TensorType>))
    return emitOpError("takes arrays and scalars, not tensors");
  return success();
}

/// Whether `array` is the values of the tensor that `op` names as written.
static bool mayBeWritten(Value array, Operation *op) {
  auto holdsValuesOf = [](auto source, Value tensor) {
    return source && source.getTensor() == tensor &&
           source.getKind() == ArrayKind::Values;
  };
  if (auto grid = dyn_cast<GridOp>(op))
    return holdsValuesOf(array.getDefiningOp<UploadOp>(), grid.getTarget());
  auto launch = dyn_cast<LaunchOp>(op);
  return launch &&
         holdsValuesOf(array.getDefiningOp<ArrayOp>(), launch.getWritten());
}

static LogicalResult verifyKernel(Operation *op, FlatSymbolRefAttr name,
                                  ValueRange arguments,
                                  SymbolTableCollection &symbols) {
  auto kernel = symbols.lookupNearestSymbolFrom<KernelOp>(op, name);
  if (!kernel)
    return op->emitOpError("does not name a kernel");
  SmallVector<Type> expected(2, IndexType::get(op->getContext()));
  llvm::append_range(expected, arguments.getTypes());
  if (!llvm::equal(kernel.getArgumentTypes(), expected))
    return op->emitOpError("needs the kernel's arguments after its two bounds");
  if (!llvm::equal(
          kernel.getResultTypes(),
          llvm::make_filter_range(op->getResultTypes(),
                                  std::not_fn(llvm::IsaPred<ta::TensorType>))))
    return op->emitOpError(
        "needs a kernel that returns what it folds, if anything");
  for (auto [given, parameter] :
       llvm::zip(arguments, kernel.getArguments().drop_front(2))) {
    if (!mayBeWritten(given, op) &&
        llvm::any_of(parameter.getUsers(), [&](Operation *user) {
          return hasEffect<MemoryEffects::Write>(user, parameter) &&
                 !isa<memref::PrefetchOp>(user);
        }))
      return op->emitOpError(
          "runs a kernel that stores to a tensor that it does not name");
  }
  return success();
}

//===-- Other ops ---------------------------------------------------------===//

LogicalResult SweepOp::verifySymbolUses(SymbolTableCollection &symbols) {
  auto callee = symbols.lookupNearestSymbolFrom<FunctionOpInterface>(
      *this, getCalleeAttr());
  if (!callee || isa<KernelOp>(callee) ||
      !llvm::equal(callee.getArgumentTypes(), getArguments().getTypes()) ||
      !llvm::equal(callee.getResultTypes(), getResultTypes()))
    return emitOpError("does not name a function of its type");
  return success();
}

LogicalResult AllocateOp::verify() {
  if (getFill() && getFill().getType() != getType().getElementType())
    return emitOpError("needs a fill of its result's element type");
  if (getType().isDense() == static_cast<bool>(getShares()))
    return emitOpError("shares its levels if, and only if, it is sparse");
  return success();
}

LogicalResult ArrayOp::verify() {
  ta::TensorType format = getTensor().getType();
  std::optional<uint64_t> level = getLevel();
  if (getKind() == ArrayKind::Values)
    return !level && getType().getElementType() == format.getElementType()
               ? success()
               : emitOpError("gives values of the tensor's type, of no level");
  if (getType().getElementType() != format.getIndexType())
    return emitOpError("gives indices of the tensor's width");
  if (level && *level < format.getRank() &&
      (getKind() == ArrayKind::Pos ? ta::traitsOf(format, *level).hasPos
                                   : ta::traitsOf(format, *level).hasCrd))
    return success();
  return emitOpError("names an array that the format lacks");
}

LogicalResult ReduceOp::verify() {
  if (getExtent() && !ta::foldsFromIdentity(getCombiner()))
    return emitOpError("cannot fold the results of parts by its combiner");
  return success();
}

LogicalResult GridOp::verifySymbolUses(SymbolTableCollection &symbols) {
  return verifyKernel(*this, getKernelAttr(), getArguments(), symbols);
}

LogicalResult GridOp::verify() {
  Outcome outcome = getOutcome();
  auto format = getResult() ? dyn_cast<ta::TensorType>(getResult().getType())
                            : ta::TensorType();
  if ((outcome == Outcome::Stores) == getCombiner().has_value() ||
      bool(getResult()) == bool(getTarget()) ||
      (outcome == Outcome::Stores && !getTarget()) ||
      (outcome == Outcome::Reduces) != (getResult() && !format) ||
      (outcome == Outcome::Assembles) !=
          (format && getFill() && getSizes().size() == format.getRank()))
    return emitOpError("needs the combiner, the target, the sizes, the fill "
                       "and the result that suit its outcome");
  return success();
}

LogicalResult AccumulateOp::verify() {
  if (!ta::foldsFromIdentity(getCombiner()))
    return emitOpError(
        "needs a combiner with an identity for its accumulators");
  return success();
}

void ArrayOp::getAsmResultNames(OpAsmSetValueNameFn setName) {
  setName(getResult(), stringifyArrayKind(getKind()));
}

void RTDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "dialects/rt/RTOps.cpp.inc"
      >();
}

} // namespace halley::rt

#include "dialects/rt/RTDialect.cpp.inc"
#include "dialects/rt/RTEnums.cpp.inc"
#define GET_OP_CLASSES
#include "dialects/rt/RTOps.cpp.inc"
