#include "passes/vector/Widen.h"

#include "dialects/rt/RT.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace halley {

Type Widener::typeFor(Value value) const {
  return lanes.of(value) == Variation::Varying ? widen(value.getType())
                                               : value.getType();
}

Value Widener::laneNumbers(Type type) {
  auto numbers = llvm::map_to_vector(llvm::seq(width), [&](int64_t lane) {
    return Attribute(builder.getIntegerAttr(type, lane));
  });
  return arith::ConstantOp::create(
      builder, DenseElementsAttr::get(widen(type), numbers));
}

Value Widener::vectorOf(Value value) {
  Value mapped = mapping.lookupOrDefault(value);
  if (lanes.of(value) == Variation::Varying)
    return mapped;
  SmallVector<Value> parts = ta::emitParts(builder, builder.getLoc(), mapped);
  for (Value &part : parts)
    part = vector::BroadcastOp::create(builder, widen(part.getType()), part);
  Value repeated =
      parts.size() == 1
          ? parts[0]
          : vector::InterleaveOp::create(builder, parts[0], parts[1])
                .getResult();
  if (lanes.isUniform(value))
    return repeated;
  return arith::AddIOp::create(builder, repeated, laneNumbers(value.getType()));
}

/// One lane of a value, by scalar ops; null if it comes of control flow.
Value Widener::emitLane(Value value, int64_t lane) {
  if (lanes.isUniform(value))
    return mapping.lookupOrDefault(value);
  if (lanes.of(value) == Variation::Consecutive)
    return builder.add(
        mapping.lookup(value),
        arith::ConstantOp::create(
            builder, builder.getIntegerAttr(value.getType(), lane)));
  Operation *op = value.getDefiningOp();
  IRMapping operands;
  if (!op || op->getNumRegions() > 0)
    return {};
  for (Value operand : op->getOperands()) {
    Value scalar = emitLane(operand, lane);
    if (!scalar)
      return {};
    operands.map(operand, scalar);
  }
  return builder.clone(*op, operands)->getResult(0);
}

/// On many processors, single loads are faster than a gather instruction.
Value Widener::emitLaneByLane(Value loaded) {
  SmallVector<Value> elements;
  for (int64_t lane : llvm::seq(width)) {
    Value element = emitLane(loaded, lane);
    if (!element)
      return {};
    elements.append(ta::emitParts(builder, builder.getLoc(), element));
  }
  return vector::FromElementsOp::create(builder, widen(loaded.getType()),
                                        elements);
}

/// `position` is the first lane's, or a vector of them all.
Widener::Place Widener::placeOf(Value array, Value position, Value laneMask) {
  array = mapping.lookupOrDefault(array);
  auto type = cast<MemRefType>(array.getType());
  auto complex = dyn_cast<ComplexType>(type.getElementType());
  if (!complex)
    return {array, position, laneMask};
  auto inTurn = [&](Value a, Value b) -> Value {
    return vector::InterleaveOp::create(builder, a, b);
  };
  if (isa<VectorType>(position.getType())) {
    Value real = builder.add(position, position);
    Value ones =
        vector::BroadcastOp::create(builder, real.getType(), builder.index(1));
    position = inTurn(real, builder.add(real, ones));
  } else {
    position = builder.mul(position, builder.index(2));
  }
  return {rt::AsRealsOp::create(builder, type.clone(complex.getElementType()),
                                array),
          position, laneMask ? inTurn(laneMask, laneMask) : Value()};
}

Value Widener::emitLoad(memref::LoadOp load) {
  Value position = load.getIndices().front();
  VectorType type = widen(load.getType());
  bool isConsecutive = lanes.of(position) == Variation::Consecutive;
  if (Value gathered =
          isConsecutive || loadMask ? Value() : emitLaneByLane(load))
    return gathered;
  Place place = placeOf(load.getMemRef(), mapping.lookup(position), loadMask);
  if (isConsecutive && !loadMask)
    return vector::LoadOp::create(builder, type, place.array, place.position);

  Value zeros = arith::ConstantOp::create(builder, builder.getZeroAttr(type));
  if (isConsecutive)
    return vector::MaskedLoadOp::create(builder, type, place.array,
                                        place.position, place.mask, zeros);
  Value all = arith::ConstantOp::create(
      builder, DenseElementsAttr::get(type.clone(builder.getI1Type()), true));
  Value start = builder.index(0);
  return vector::GatherOp::create(builder, type, place.array, start,
                                  place.position, loadMask ? place.mask : all,
                                  zeros);
}

void Widener::emitStore(memref::StoreOp store) {
  Place place = placeOf(store.getMemRef(),
                        mapping.lookup(store.getIndices().front()), mask);
  Value values = vectorOf(store.getValue());
  if (mask)
    vector::MaskedStoreOp::create(builder, place.array, place.position,
                                  place.mask, values);
  else
    vector::StoreOp::create(builder, values, place.array, place.position);
}

Value Widener::emitComplex(Operation &op) {
  Value first = vectorOf(op.getOperand(0));
  if (isa<complex::CreateOp>(op))
    return vector::InterleaveOp::create(builder, first,
                                        vectorOf(op.getOperand(1)));
  return vector::DeinterleaveOp::create(builder, first)
      .getResult(isa<complex::ReOp>(op) ? 0 : 1);
}

void Widener::emitControl(Operation &op) {
  OperationState state(op.getLoc(), op.getName());
  for (OpOperand &operand : op.getOpOperands()) {
    SmallVector<Value, 2> next = successorsOf(operand);
    state.addOperands(next.empty() || lanes.isUniform(next.front())
                          ? mapping.lookupOrDefault(operand.get())
                          : vectorOf(operand.get()));
  }
  state.addAttributes(op.getDiscardableAttrDictionary().getValue());
  for (Value result : op.getResults())
    state.addTypes(typeFor(result));
  for (Region &region : op.getRegions()) {
    Region *copy = state.addRegion();
    for (Block &block : region) {
      OpBuilder::InsertionGuard guard(builder);
      Block *body = builder.createBlock(copy);
      for (Value argument : block.getArguments())
        mapping.map(argument,
                    body->addArgument(typeFor(argument), builder.getLoc()));
      for (Operation &inner : block)
        emitOp(inner);
    }
  }
  mapping.map(op.getResults(), builder.create(state)->getResults());
}

void Widener::emitOp(Operation &op) {
  if (isControl(&op))
    return emitControl(op);
  if (auto store = dyn_cast<memref::StoreOp>(op))
    return emitStore(store);
  Value result = op.getResult(0);
  if (lanes.of(result) != Variation::Varying) {
    builder.clone(op, mapping);
  } else if (auto load = dyn_cast<memref::LoadOp>(op)) {
    mapping.map(result, emitLoad(load));
  } else if (isa<complex::ComplexDialect>(op.getDialect())) {
    mapping.map(result, emitComplex(op));
  } else {
    IRMapping operands;
    for (Value operand : op.getOperands())
      operands.map(operand, vectorOf(operand));
    Value widened = builder.clone(op, operands)->getResult(0);
    widened.setType(widen(result.getType()));
    mapping.map(result, widened);
  }
}

Value Widener::compareLanes(arith::CmpIPredicate predicate, Value limit) {
  Type narrow = builder.getI32Type();
  Value limits = vector::BroadcastOp::create(
      builder, widen(narrow),
      arith::IndexCastOp::create(builder, narrow, limit));
  return arith::CmpIOp::create(builder, predicate, laneNumbers(narrow), limits);
}

SmallVector<Value> Widener::emit(Value first, Value count, ValueRange vectors) {
  mask = loadMask =
      count ? compareLanes(arith::CmpIPredicate::slt, count) : Value();
  return emitBody(first, vectors);
}

SmallVector<Value> Widener::emitOverlapping(Value first, Value done,
                                            ValueRange vectors) {
  mask = compareLanes(arith::CmpIPredicate::sge, done);
  loadMask = {};
  return emitBody(first, vectors);
}

SmallVector<Value> Widener::emitBody(Value first, ValueRange vectors) {
  mapping.map(loop.getInductionVar(), first);
  mapping.map(loop.getRegionIterArgs(), vectors);
  for (Operation &op : loop.getBody()->without_terminator())
    emitOp(op);
  SmallVector<Value> next;
  for (auto [yielded, before] : llvm::zip(loop.getYieldedValues(), vectors))
    next.push_back(
        mask ? arith::SelectOp::create(builder, mask, vectorOf(yielded), before)
             : vectorOf(yielded));
  return next;
}

SmallVector<Value> Widener::start(ValueRange carried) {
  SmallVector<Value> vectors;
  for (auto [argument, value] : llvm::zip(loop.getRegionIterArgs(), carried)) {
    VectorType type = widen(value.getType());
    vector::CombiningKind fold = lanes.folds.at(argument);
    if (fold == vector::CombiningKind::ADD ||
        fold == vector::CombiningKind::MUL)
      vectors.push_back(
          arith::ConstantOp::create(builder, fold == vector::CombiningKind::ADD
                                                 ? builder.getZeroAttr(type)
                                                 : builder.getOneAttr(type)));
    else // Folding the same value twice changes nothing.
      vectors.push_back(vector::BroadcastOp::create(builder, type, value));
  }
  return vectors;
}

SmallVector<Value> Widener::finish(ValueRange carried, ValueRange vectors) {
  SmallVector<Value> folded;
  for (auto [argument, value, vector] :
       llvm::zip(loop.getRegionIterArgs(), carried, vectors))
    folded.push_back(vector::ReductionOp::create(
        builder, lanes.folds.at(argument), vector, value,
        isa<FloatType>(value.getType())
            ? arith::FastMathFlags::reassoc | arith::FastMathFlags::nsz
            : arith::FastMathFlags::none));
  return folded;
}

} // namespace halley
