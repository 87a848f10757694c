#include "dialects/rt/RT.h"
#include "dialects/ta/Levels.h"
#include "dialects/ta/Operators.h"

using namespace mlir;

namespace halley::rt {

static bool isKernel(Operation *function) {
  return function && kernelMark(function->getContext()).isAttrPresent(function);
}

static bool isInKernel(Operation *op) {
  return isKernel(op->getParentOfType<func::FuncOp>());
}

static LogicalResult verifyKernel(Operation *op, FlatSymbolRefAttr name,
                                  ValueRange arguments,
                                  SymbolTableCollection &symbols) {
  auto kernel = symbols.lookupNearestSymbolFrom<func::FuncOp>(op, name);
  if (!isKernel(kernel))
    return op->emitOpError("does not name a kernel");
  SmallVector<Type> expected(2, IndexType::get(op->getContext()));
  llvm::append_range(expected, arguments.getTypes());
  if (!llvm::equal(kernel.getArgumentTypes(), expected))
    return op->emitOpError("needs the kernel's arguments after its two bounds");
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

LogicalResult ScatterOp::verify() {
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
