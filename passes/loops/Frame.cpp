#include "passes/loops/Frame.h"

#include "llvm/ADT/ScopeExit.h"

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
          arrayOf(level ? coordinateType()
                        : ta::elementTypeOf(tensor.getType())),
          tensor, kind, level ? getI64IntegerAttr(*level) : IntegerAttr());
    });
  return array;
}

Value Frame::index(int64_t number) {
  return arith::ConstantIndexOp::create(*this, number);
}

Value Frame::truth(bool holds) {
  return arith::ConstantOp::create(*this, getBoolAttr(holds));
}

bool Frame::isTrue(Value condition) { return matchPattern(condition, m_One()); }

Value Frame::less(Value a, Value b) {
  return fold<arith::CmpIOp>(arith::CmpIPredicate::slt, a, b);
}

Value Frame::equal(Value a, Value b) {
  return fold<arith::CmpIOp>(arith::CmpIPredicate::eq, a, b);
}

Value Frame::countIf(Value number, Value condition) {
  return add(number, fold<arith::IndexCastUIOp>(getIndexType(), condition));
}

Value Frame::load(Value array, Value position) {
  return memref::LoadOp::create(*this, array, position);
}

Value Frame::loadIndex(Value array, Value position) {
  return fold<arith::IndexCastOp>(getIndexType(), load(array, position));
}

void Frame::store(Value value, Value array, Value position) {
  if (value.getType().isIndex())
    value = fold<arith::IndexCastOp>(
        cast<MemRefType>(array.getType()).getElementType(), value);
  memref::StoreOp::create(*this, value, array, position);
}

Value Frame::seek(Value crd, Value begin, Value end, Value target) {
  return rt::SeekOp::create(*this, crd, begin, end, target);
}

/// Has scf's builders emit through this frame.
static auto through(Frame &frame, OpBuilder &inner) {
  OpBuilder::InsertPoint outer = frame.saveInsertionPoint();
  frame.restoreInsertionPoint(inner.saveInsertionPoint());
  return llvm::scope_exit(
      [&frame, outer] { frame.restoreInsertionPoint(outer); });
}

Values Frame::branch(Value condition, function_ref<Values()> then,
                     function_ref<Values()> otherwise) {
  if (isTrue(condition))
    return then();
  auto arm = [&](function_ref<Values()> emit) {
    return [this, emit](OpBuilder &inner, Location) {
      auto restore = through(*this, inner);
      scf::YieldOp::create(*this, emit());
    };
  };
  return otherwise
             ? scf::IfOp::create(*this, condition, arm(then), arm(otherwise))
                   .getResults()
             : scf::IfOp::create(*this, condition, arm(then)).getResults();
}

Values Frame::countedLoop(Value begin, Value end, ValueRange initial,
                          function_ref<Values(Value, ValueRange)> body,
                          bool isIndependent) {
  auto loop = scf::ForOp::create(
      *this, begin, end, index(1), initial,
      [&](OpBuilder &inner, Location, Value counter, ValueRange carried) {
        auto restore = through(*this, inner);
        scf::YieldOp::create(*this, body(counter, carried));
      });
  if (isIndependent)
    rt::independentMark(getContext()).setAttr(loop, getUnitAttr());
  return loop.getResults();
}

Values Frame::whileLoop(ValueRange initial,
                        function_ref<Value(ValueRange)> condition,
                        function_ref<Values(ValueRange)> body) {
  return scf::WhileOp::create(
             *this, initial.getTypes(), initial,
             [&](OpBuilder &inner, Location, ValueRange state) {
               auto restore = through(*this, inner);
               scf::ConditionOp::create(*this, condition(state), state);
             },
             [&](OpBuilder &inner, Location, ValueRange state) {
               auto restore = through(*this, inner);
               scf::YieldOp::create(*this, body(state));
             })
      .getResults();
}

} // namespace halley
