// CUMSUM, RANK and TOP. The operand is stored with their index last, so that
// the runtime can go along its fibres.

#include "frontend/emit/FormulaEmitter.h"

using namespace mlir;

namespace halley::frontend {

/// The levels of a sparse tensor that `term` reads in this order, if there is
/// one. Stored in those, `term` may share that tensor's arrays.
static ArrayRef<ta::LevelKind> levelsReadBy(const Term &term,
                                            ArrayRef<unsigned> order) {
  if (term.kind == Term::Access) {
    ta::TensorType type = term.variable->tensorType();
    auto isAt = [](const Subscript &subscript, unsigned index) {
      return subscript.isBare() && subscript.index == index;
    };
    if (type.getLevels().back() == ta::LevelKind::CU &&
        std::ranges::equal(type.byLevel(term.subscripts), order, isAt))
      return type.getLevels();
  }
  for (const Term *operand : term.operands)
    if (ArrayRef<ta::LevelKind> levels = levelsReadBy(*operand, order);
        !levels.empty())
      return levels;
  return {};
}

static bool hasReduction(const Term &term) {
  return !term.isScalar() && (term.reduced.any() ||
                              llvm::any_of(term.operands, [](const Term *each) {
                                return hasReduction(*each);
                              }));
}

/// The operand of `along`, as a tensor whose levels have the indices in
/// `order`.
Value FormulaEmitter::storeOperand(const Term &along,
                                   ArrayRef<unsigned> order) {
  const Term &operand = *along.operands[0];
  // Of a sparse tensor, TOP can drop most of each fibre as soon as it is made.
  bool isDense = operand.isEverywhere &&
                 (along.along != ta::Along::Top || !hasReduction(operand));
  SmallVector<ta::LevelKind> levels(levelsReadBy(operand, order));
  if (levels.empty() || operand.isEverywhere)
    levels.assign(order.size(), isDense ? ta::LevelKind::D : ta::LevelKind::CU);
  Type element = typeOf(along.along == ta::Along::Sum ? along : operand);
  return compute(
      locate(along), ta::TensorType::inOrder(element, levels, indexWidth),
      along.place, order, {}, [&] { return entry(operand, element); });
}

static Value emitCount(Emitter &emitter, const Formula &count) {
  Value whole = emitWhole(emitter, count, "TOP's count");
  Value zero =
      ta::emitNumber(emitter.builder, whole.getLoc(), whole.getType(), 0);
  emitter.check(
      count.text,
      emitter.compare(count.text, arith::CmpIPredicate::sge, whole, zero),
      {"TOP cannot keep ", whole, " entries"});
  return whole;
}

Value FormulaEmitter::along(const Term &term) {
  SmallVector<unsigned> order =
      membersOf(IndexSet(term.free).reset(term.index));
  order.push_back(term.index);
  Value result = once(&term.along, [&]() -> Value {
    Value count = term.along == ta::Along::Top
                      ? emitCount(emitter, *term.subscripts.front().fixed)
                      : Value();
    Value stored = storeOperand(term, order);
    return ta::AlongOp::create(
        builder, locate(term),
        ta::AlongOp::typeFor(term.along,
                             cast<ta::TensorType>(stored.getType())),
        term.along, stored, count);
  });
  return accessAt(locate(term), term.place, result, order);
}

} // namespace halley::frontend
