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

Value FormulaEmitter::along(const Term &term) {
  const Term &operand = *term.operands[0];
  Location loc = locate(term);
  SmallVector<unsigned> order =
      membersOf(IndexSet(term.free).reset(term.index));
  order.push_back(term.index);
  Value stored = once(&term.operands, [&]() -> Value {
    SmallVector<ta::LevelKind> levels(levelsReadBy(operand, order));
    if (levels.empty() || operand.isEverywhere)
      levels.assign(order.size(), operand.isEverywhere ? ta::LevelKind::D
                                                       : ta::LevelKind::CU);
    Type element = typeOf(term.along == ta::Along::Sum ? term : operand);
    return compute(loc, ta::TensorType::inOrder(element, levels, indexWidth),
                   term.place, order, {},
                   [&] { return entry(operand, element); });
  });
  Value result = once(&term.along, [&]() -> Value {
    auto type = cast<ta::TensorType>(stored.getType());
    return ta::AlongOp::create(builder, loc,
                               term.along == ta::Along::Sum
                                   ? type
                                   : type.withElementType(builder.getI64Type()),
                               term.along, stored);
  });
  Value own = accessAt(loc, term.place, result, order);
  if (term.along != ta::Along::Descending)
    return own;
  const Formula &count = *term.subscripts.front().fixed;
  Value limit = once(&count, [&] {
    Value whole = emitWhole(emitter, count, "TOP's count");
    emitter.check(
        count.text,
        emitter.compare(count.text, arith::CmpIPredicate::sge, whole,
                        ta::emitNumber(builder, loc, whole.getType(), 0)),
        {"TOP cannot keep ", whole, " entries"});
    return whole;
  });
  Value isKept =
      apply(ta::Operator::Lt, own, ta::ScalarOp::create(builder, loc, limit));
  return filtered(accessAt(loc, term.place, stored, order), nonzero(isKept));
}

} // namespace halley::frontend
