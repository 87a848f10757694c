// Slices and scatters, as a union of the target with the entries that land on
// it. ta-update-in-place then spares a dense target the walk over its other
// values.

#include "frontend/emit/FormulaEmitter.h"

using namespace mlir;

namespace halley::frontend {

using ta::Operator;

static SmallVector<unsigned> indicesOf(const Update &update) {
  return llvm::to_vector_of<unsigned>(update.compute.at);
}

Value FormulaEmitter::update(const Update &update, EmitEntry emitEntry) {
  const Variable &target = *update.compute.target;
  ta::ComputeOp op = compute(emitter.locate(emitter.statement), target.type,
                             target.name, indicesOf(update), {}, emitEntry);
  op.setDirection(update.compute.direction);
  return op;
}

Value FormulaEmitter::landed(const Update &update, Value entry) {
  for (auto [dimension, index] : llvm::enumerate(update.compute.at))
    if (!update.left[index])
      entry = filtered(entry, ta::MatchOp::create(
                                  builder, entry.getLoc(), bound[index],
                                  subscriptEntry(*update.target, dimension)));
  return entry;
}

//===-- Slices ------------------------------------------------------------===//

/// Gives the fill to the places that dense levels store in the slice, where the
/// value has no entry. A zero that was dropped stays 0.
Value FormulaEmitter::refill(const Update &slice, Value tensor) {
  const Variable &target = *slice.compute.target;
  TypedAttr fill =
      ta::identityOf(*slice.compute.filledBy, emitter.typeOf(target.kind));
  return update(slice, [&] {
    Value old =
        accessAt(tensor.getLoc(), target.name, tensor, indicesOf(slice));
    Value value = landed(slice, entry(*formula.root, fill.getType()));
    Value filled = filtered(apply(Operator::Second, old, fill),
                            zeroOrAbsent(apply(Operator::Pair, value, fill)));
    bool isWhole =
        llvm::none_of(slice.target->subscripts, std::mem_fn(&Subscript::fixed));
    return ta::JoinOp::create(builder, old.getLoc(), Operator::Second, old,
                              isWhole ? filled : landed(slice, filled));
  });
}

/// Whether the slice's entries lie side by side in storage.
static bool fixesLeadingLevels(const Term &target) {
  return std::ranges::is_partitioned(
      target.variable->tensorType().byLevel(target.subscripts),
      std::mem_fn(&Subscript::fixed));
}

/// Computes such a slice on its own, for the runtime to put in place.
Value FormulaEmitter::splice(const Update &slice) {
  const Variable &target = *slice.compute.target;
  ta::TensorType type = target.tensorType();
  SmallVector<Value> prefix;
  for (unsigned dimension : type.getDimensions())
    if (slice.target->subscripts[dimension].fixed) {
      prefix.push_back(fixedCoordinate(*slice.target, dimension));
      sizes[slice.compute.at[dimension]] = emitter.index(emitter.statement, 1);
    }
  Value entries = update(slice, [&] { return storedValue(type); });
  return ta::SetSliceOp::create(builder, entries.getLoc(),
                                emitter.values.at(&target), entries, prefix);
}

Value FormulaEmitter::slice(const Update &slice) {
  const Variable &target = *slice.compute.target;
  ta::TensorType type = target.tensorType();
  TypedAttr fill = ta::identityOf(
      slice.compute.filledBy.value_or(Operator::Add), type.getElementType());
  bool needsRefill = slice.compute.filledBy && type.hasDenseFibres();
  if (!type.isDense() && !needsRefill && fixesLeadingLevels(*slice.target))
    return splice(slice);
  Value result = update(slice, [&]() -> Value {
    // Has an entry where the target's indices are in the slice.
    Value inside;
    for (auto [dimension, index] : llvm::enumerate(slice.compute.at))
      if (slice.target->subscripts[dimension].fixed)
        inside = landed(slice, subscriptEntry(*slice.target, dimension));
    Value value = storedValue(type);
    value = landed(slice, type.isDense() ? full(value, fill) : value);
    if (!inside)
      return value;
    Value rest = accessAt(value.getLoc(), target.name,
                          emitter.values.at(&target), indicesOf(slice));
    if (!type.isDense())
      rest =
          filtered(rest, zeroOrAbsent(apply(Operator::Pair, inside, inside)));
    return ta::JoinOp::create(builder, value.getLoc(), Operator::Second, rest,
                              value);
  });
  return needsRefill ? refill(slice, result) : result;
}

//===-- Scatters ----------------------------------------------------------===//

/// A subscript that reads no tensor may pass an edge, but not where an entry is
/// sent.
void FormulaEmitter::checkLandings(const Update &scatter) {
  const Term &target = *scatter.target, &value = *formula.root;
  for (auto [dimension, subscript] : llvm::enumerate(target.subscripts))
    if (subscript.computed && !subscript.computed->readsTensor())
      checkRange(target, dimension, scatter.left, [&] {
        Value sent = subscriptEntry(target, dimension);
        for (auto [other, each] : llvm::enumerate(target.subscripts))
          if (each.computed && !each.computed->isEverywhere)
            sent = filtered(sent, subscriptEntry(target, other));
        return value.isEverywhere ? sent
                                  : filtered(sent, entry(value, typeOf(value)));
      });
}

Value FormulaEmitter::scatter(const Update &scatter) {
  checkLandings(scatter);
  const Variable &target = *scatter.compute.target;
  Operator op = *scatter.scatter;
  Operator fold = op == Operator::Sub      ? Operator::Add
                  : op == Operator::Second ? Operator::Any
                                           : op;
  Type element = emitter.typeOf(target.kind);
  Type wide = op == Operator::Second
                  ? element
                  : emitter.typeOf(widen(op, target.kind, formula.root->type));
  IndexSet reduced = scatter.left;
  for (int64_t index : scatter.compute.at)
    reduced.reset(index);
  Location loc = emitter.locate(emitter.statement);
  return update(scatter, [&]() -> Value {
    Value old = accessAt(loc, target.name, emitter.values.at(&target),
                         indicesOf(scatter));
    Value change = reduce(loc, fold, wide, reduced, [&] {
      return landed(scatter, entry(*formula.root, wide));
    });
    if (scatter.mask)
      change = filtered(change, entry(*scatter.mask, typeOf(*scatter.mask)));
    if (wide == element)
      return ta::JoinOp::create(builder, loc, op, old, change,
                                /*zeroFilled=*/op == Operator::Sub);
    // Only the places that something lands on may be rounded.
    change = apply(
        op, full(castEntry(builder, old, wide), ta::identityOf(fold, wide)),
        change);
    return ta::JoinOp::create(builder, loc, Operator::Second, old,
                              castEntry(builder, change, element));
  });
}

void emit(Emitter &emitter, const Update &update) {
  bindShape(emitter, update.compute);
  FormulaEmitter formula(emitter, *update.compute.value);
  Value result =
      update.scatter ? formula.scatter(update) : formula.slice(update);
  emitter.values[update.compute.target] = result;
}

} // namespace halley::frontend
