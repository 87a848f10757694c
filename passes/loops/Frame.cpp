#include "passes/loops/Frame.h"

using namespace mlir;

namespace halley {

Value Frame::lookUp(Value treeValue) {
  if (Value known = mapping.lookupOrNull(treeValue); known || !entry)
    return known ? known : treeValue;
  if (matchPattern(treeValue, m_Constant())) {
    atTop([&] { clone(*treeValue.getDefiningOp(), mapping); });
  } else {
    captures.push_back(treeValue);
    mapping.map(treeValue, entry->addArgument(treeValue.getType(), getLoc()));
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
  if (!entry)
    return emit();
  InsertionGuard guard(*this);
  if (lastAtTop)
    setInsertionPointAfter(lastAtTop);
  else
    setInsertionPointToStart(entry);
  emit();
  lastAtTop = &*std::prev(getInsertionPoint());
}

Value Frame::array(Value treeTensor, rt::ArrayKind kind,
                   std::optional<unsigned> level) {
  Value tensor = lookUp(treeTensor);
  Value &array = arrays[{tensor, kind, level.value_or(0)}];
  if (!array)
    atTop([&] {
      array = rt::ArrayOp::create(
          *this,
          arrayOf(level ? indexArrayElement()
                        : ta::elementTypeOf(tensor.getType())),
          tensor, kind, level ? getI64IntegerAttr(*level) : IntegerAttr());
    });
  return array;
}

Value Frame::seek(Value crd, Value begin, Value end, Value target) {
  return rt::SeekOp::create(*this, crd, begin, end, target);
}

} // namespace halley
