#include "passes/support/IndexBuilder.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/ScopeExit.h"

using namespace mlir;

namespace halley {

Value IndexBuilder::index(int64_t number) {
  return arith::ConstantIndexOp::create(*this, number);
}

Value IndexBuilder::truth(bool holds) {
  return arith::ConstantOp::create(*this, getBoolAttr(holds));
}

bool IndexBuilder::isTrue(Value condition) {
  return matchPattern(condition, m_One());
}

Value IndexBuilder::less(Value a, Value b) {
  return fold<arith::CmpIOp>(arith::CmpIPredicate::slt, a, b);
}

Value IndexBuilder::atMost(Value a, Value b) {
  return fold<arith::CmpIOp>(arith::CmpIPredicate::sle, a, b);
}

Value IndexBuilder::equal(Value a, Value b) {
  return fold<arith::CmpIOp>(arith::CmpIPredicate::eq, a, b);
}

Value IndexBuilder::countIf(Value number, Value condition) {
  return add(number, fold<arith::IndexCastUIOp>(getIndexType(), condition));
}

Value IndexBuilder::lengthOf(Value array) {
  return memref::DimOp::create(*this, array, 0);
}

Value IndexBuilder::load(Value array, Value position) {
  return memref::LoadOp::create(*this, array, position);
}

Value IndexBuilder::loadIndex(Value array, Value position) {
  return fold<arith::IndexCastOp>(getIndexType(), load(array, position));
}

void IndexBuilder::store(Value value, Value array, Value position) {
  if (value.getType().isIndex())
    value = fold<arith::IndexCastOp>(
        cast<MemRefType>(array.getType()).getElementType(), value);
  memref::StoreOp::create(*this, value, array, position);
}

/// Has scf's builders emit through `builder`.
static auto through(OpBuilder &builder, OpBuilder &inner) {
  OpBuilder::InsertPoint outer = builder.saveInsertionPoint();
  builder.restoreInsertionPoint(inner.saveInsertionPoint());
  return llvm::scope_exit(
      [&builder, outer] { builder.restoreInsertionPoint(outer); });
}

Values IndexBuilder::branch(Value condition, function_ref<Values()> then,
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

scf::ForOp IndexBuilder::stridedLoop(Value begin, Value end, Value step,
                                     ValueRange initial, LoopBody body) {
  return scf::ForOp::create(
      *this, begin, end, step, initial,
      [&](OpBuilder &inner, Location, Value counter, ValueRange carried) {
        auto restore = through(*this, inner);
        scf::YieldOp::create(*this, body(counter, carried));
      });
}

Values IndexBuilder::countedLoop(Value begin, Value end, ValueRange initial,
                                 LoopBody body) {
  return stridedLoop(begin, end, index(1), initial, body).getResults();
}

Values IndexBuilder::whileLoop(ValueRange initial,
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
