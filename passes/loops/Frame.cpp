#include "passes/loops/Frame.h"

#include "dialects/ta/Operators.h"
#include "passes/support/Target.h"

using namespace mlir;

namespace halley {

Value Frame::lookUp(Value treeValue) {
  if (Value known = mapping.lookupOrNull(treeValue); known || !function)
    return known ? known : treeValue;
  if (matchPattern(treeValue, m_Constant())) {
    atTop([&] { clone(*treeValue.getDefiningOp(), mapping); });
  } else if (isa<ComplexType>(treeValue.getType())) {
    // Each scalar argument takes one slot, as a GPU's launch expects.
    OpBuilder caller(kernel);
    Values parts = lookUp(ta::emitParts(caller, getLoc(), treeValue));
    atTop([&] {
      mapping.map(treeValue,
                  complex::CreateOp::create(*this, treeValue.getType(), parts));
    });
  } else {
    captures.push_back(treeValue);
    unsigned number = function.getNumArguments();
    (void)function.insertArgument(number, treeValue.getType(), {}, getLoc());
    mapping.map(treeValue, function.getArgument(number));
  }
  return mapping.lookup(treeValue);
}

Values Frame::lookUp(ValueRange treeValues) {
  return llvm::map_to_vector(treeValues, [&](Value v) { return lookUp(v); });
}

void Frame::cloneOp(Operation &op) {
  lookUp(op.getOperands());
  clone(op, mapping);
}

void Frame::atTop(function_ref<void()> emit) {
  if (!function)
    return emit();
  InsertionGuard guard(*this);
  if (lastAtTop)
    setInsertionPointAfter(lastAtTop);
  else
    setInsertionPointToStart(&function.front());
  emit();
  lastAtTop = &*std::prev(getInsertionPoint());
}

Value Frame::array(Value tensor, rt::ArrayKind kind,
                   std::optional<unsigned> level) {
  Value &array = arrays[{tensor, kind, level.value_or(0)}];
  if (array)
    return array;
  auto format = cast<ta::TensorType>(tensor.getType());
  OpBuilder caller(kernel);
  Type type = arrayOf(level ? format.getIndexType() : format.getElementType());
  IntegerAttr which = level ? getI64IntegerAttr(*level) : IntegerAttr();
  array = lookUp(
      isOnGpu(kernel)
          ? rt::UploadOp::create(caller, getLoc(), type, tensor, kind, which)
                .getResult()
          : rt::ArrayOp::create(caller, getLoc(), type, tensor, kind, which)
                .getResult());
  if (function && level) {
    int64_t number =
        levelNumbers.try_emplace({tensor, *level}, levelNumbers.size())
            .first->second;
    function.setArgAttr(cast<BlockArgument>(array).getArgNumber(),
                        rt::markOf(kind), getI64IntegerAttr(number));
  }
  return array;
}

Value Frame::seek(Value crd, Value begin, Value end, Value target) {
  return rt::SeekOp::create(*this, crd, begin, end, target);
}

} // namespace halley
