// Reading a tensor, with any kind of subscript. A kernel cannot fail, so a
// subscript that must be in range is checked by a statement of its own,
// beforehand.

#include "frontend/emit/FormulaEmitter.h"

using namespace mlir;

namespace halley::frontend {

using ta::Operator;

Value FormulaEmitter::fixedCoordinate(const Term &access, unsigned dimension) {
  const Formula *fixed = access.subscripts[dimension].fixed;
  return once(fixed, [&] {
    return emitCoordinate(emitter, *fixed, *access.variable, dimension);
  });
}

Value FormulaEmitter::sizeEntry(const Term &access, unsigned dimension) {
  Value size = emitter.sizes.at(access.variable->labels[dimension]).value;
  return ta::ScalarOp::create(builder, locate(access), outside([&] {
                                return emitter.cast(access.place, size,
                                                    builder.getI64Type());
                              }));
}

void FormulaEmitter::checkRange(const Term &access, unsigned dimension,
                                IndexSet indices, EmitEntry emitSubscript) {
  Span place = access.subscripts[dimension].place;
  Location loc = emitter.locate(place);
  Type whole = builder.getI64Type();
  // The largest subscript that is out of range. The least long says that none
  // is.
  TypedAttr none = ta::identityOf(Operator::Max, whole);
  auto stray = [&] {
    Value subscript = emitSubscript();
    Value isInside =
        apply(Operator::Ult, subscript, sizeEntry(access, dimension));
    return filtered(apply(Operator::Max, subscript,
                          builder.getI64IntegerAttr(INT64_MIN + 1)),
                    zeroOrAbsent(isInside));
  };
  Value worst = compute(loc, whole, "range check", {}, none, [&] {
    return reduce(loc, Operator::Max, whole, indices, stray);
  });
  checkSubscript(emitter, place,
                 emitter.compare(place, arith::CmpIPredicate::eq, worst,
                                 number(loc, none)),
                 worst, *access.variable, dimension);
}

Value FormulaEmitter::subscriptEntry(const Term &access, unsigned dimension) {
  const Subscript &subscript = access.subscripts[dimension];
  Location loc = emitter.locate(subscript.place);
  Type whole = builder.getI64Type();
  if (subscript.isBare())
    return ta::CoordinateOp::create(builder, loc, ta::EntryType::get(whole),
                                    bound[subscript.index]);
  if (subscript.fixed) {
    Value coordinate = fixedCoordinate(access, dimension);
    return ta::ScalarOp::create(builder, loc, outside([&] {
                                  return emitter.cast(subscript.place,
                                                      coordinate, whole);
                                }));
  }
  const Term &computed = *subscript.computed;
  if (computed.readsTensor() && checked.insert(&computed).second)
    outside([&] {
      checkRange(access, dimension, computed.free,
                 [&] { return entry(computed, whole); });
      return Value();
    });
  return entry(computed, whole);
}

/// Past an edge, the position is absent.
Value FormulaEmitter::gatherDense(const Term &term) {
  Value position;
  SmallVector<Value> prefix;
  bool isLeading = true;
  for (unsigned dimension : term.variable->tensorType().getDimensions()) {
    Value coordinate = subscriptEntry(term, dimension);
    Value size = sizeEntry(term, dimension);
    isLeading &= term.subscripts[dimension].fixed != nullptr;
    if (isLeading)
      prefix.push_back(fixedCoordinate(term, dimension));
    if (const Term *computed = term.subscripts[dimension].computed;
        computed && !computed->readsTensor())
      coordinate =
          filtered(coordinate, nonzero(apply(Operator::Ult, coordinate, size)));
    position = position
                   ? apply(Operator::Add, apply(Operator::Mul, position, size),
                           coordinate)
                   : coordinate;
  }
  return ta::GatherOp::create(builder, locate(term),
                              emitter.values.at(term.variable), position,
                              prefix);
}

/// `A[e]` is `A[k]` at the one `k` that matches `e`. Planning then chooses
/// between searching for that, and walking `A` and solving for the indices of
/// `e`.
Value FormulaEmitter::gatherSparse(const Term &term) {
  SmallVector<unsigned> computed;
  for (unsigned dimension : term.variable->tensorType().getDimensions())
    if (term.subscripts[dimension].computed)
      computed.push_back(dimension);
  SmallVector<Value> shape = shapeOf(emitter, *term.variable);
  auto any = ta::ReduceOp::create(
      builder, locate(term), ta::EntryType::get(typeOf(term)), Operator::Any,
      llvm::map_to_vector(computed, [&](unsigned d) { return shape[d]; }),
      SmallVector<StringRef>(computed.size(), "at"));
  emitBody(any, {}, [&] {
    SmallVector<Value> subscripts = plainSubscripts(term);
    for (auto [dimension, index] :
         llvm::zip(computed, any.getBody()->getArguments()))
      subscripts[dimension] = index;
    Value stored =
        ta::AccessOp::create(builder, locate(term), term.variable->name,
                             emitter.values.at(term.variable), subscripts);
    for (unsigned dimension : computed)
      stored = filtered(stored,
                        ta::MatchOp::create(builder, locate(term),
                                            subscripts[dimension],
                                            subscriptEntry(term, dimension)));
    return stored;
  });
  return any;
}

SmallVector<Value> FormulaEmitter::plainSubscripts(const Term &access) {
  SmallVector<Value> subscripts;
  for (auto [dimension, subscript] : llvm::enumerate(access.subscripts))
    subscripts.push_back(subscript.isBare() ? bound[subscript.index]
                         : subscript.fixed  ? fixedCoordinate(access, dimension)
                                            : Value());
  return subscripts;
}

Value FormulaEmitter::access(const Term &term) {
  if (llvm::any_of(term.subscripts, std::mem_fn(&Subscript::computed)))
    return term.variable->tensorType().isDense() ? gatherDense(term)
                                                 : gatherSparse(term);
  return ta::AccessOp::create(builder, locate(term), term.variable->name,
                              emitter.values.at(term.variable),
                              plainSubscripts(term));
}

Value FormulaEmitter::accessAt(Location loc, StringRef name, Value tensor,
                               ArrayRef<unsigned> indices) {
  return ta::AccessOp::create(builder, loc, name, tensor,
                              llvm::map_to_vector(indices, [&](unsigned index) {
                                return bound[index];
                              }));
}

} // namespace halley::frontend
