#include "passes/tree/Scope.h"

#include "dialects/it/Domain.h"
#include "dialects/ta/Levels.h"

using namespace mlir;

namespace halley {

Scope Scope::enter(it::ForOp loop, Index index) const {
  Scope inner = *this;
  inner.coordinates[index] = loop.getCoordinate();
  SmallVector<Value> conditions;
  Value domain = it::withoutConditions(loop.getDomain(), conditions);
  for (Value condition : conditions)
    inner.assume(condition);
  for (auto [level, cursor] :
       llvm::zip(it::levelsOf(domain), loop.getCursors())) {
    inner.children[{level.getParent(), loop.getCoordinate()}] = cursor;
    if (it::isWithin(domain, level))
      inner.assume(cursor);
  }
  return inner;
}

void Scope::assume(Value fact) {
  if (!fact || !assumed.insert(fact).second)
    return;
  if (isa<it::CursorType>(fact.getType())) {
    assume(presences.lookup(fact));
    assume(it::parentOf(fact));
  } else if (isa_and_present<arith::AndIOp, it::PresentOp>(
                 fact.getDefiningOp())) {
    for (Value operand : fact.getDefiningOp()->getOperands())
      assume(operand);
  }
}

Value Scope::coordinateOf(Value subscript) const {
  return ta::isBoundIndex(subscript) ? coordinates.lookup(subscript)
                                     : subscript;
}

bool Scope::binds(Term term) const {
  return llvm::all_of(term->free,
                      [&](Index index) { return coordinates.contains(index); });
}

Value Scope::sizeOfLevel(Term access, unsigned level) {
  if (Value subscript = access->indices[level]; ta::isBoundIndex(subscript))
    return sizeOf(subscript);
  Operation *kernel = builder->getInsertionBlock()->getParentOp();
  while (!isa<it::KernelOp>(kernel))
    kernel = kernel->getParentOp();
  return OpBuilder(kernel).createOrFold<ta::DimOp>(
      loc, access->value, access->format.getDimensions()[level]);
}

TypedValue<it::CursorType> Scope::cursorOf(Term access) {
  Value &root = roots[access->patternKey()];
  if (!root)
    root = it::RootOp::create(*builder, loc, access->value);
  Value cursor = root;
  for (auto [level, subscript] : llvm::enumerate(access->indices)) {
    Value coordinate = coordinateOf(subscript);
    if (!coordinate)
      break;
    Value &child = children[{cursor, coordinate}];
    if (!child)
      child =
          it::LocateOp::create(*builder, loc, cursor, coordinate,
                               sizeOfLevel(access, level), /*table=*/Value());
    cursor = child;
  }
  return cast<TypedValue<it::CursorType>>(cursor);
}

Value Scope::levelBeneath(Value cursor) {
  Value &level = levels[cursor];
  if (!level)
    level = it::LevelOp::create(*builder, loc, cursor);
  return level;
}

Value Scope::presenceOf(Value cursor) {
  auto type = cast<it::CursorType>(cursor.getType());
  if (type.getDepth() == 0 || assumed.contains(cursor))
    return {};
  if (ta::traitsOf(type.getFormat(), type.getDepth() - 1).hasEveryCoordinate)
    return presenceOf(it::parentOf(cursor));
  Value &present = presences[cursor];
  if (!present)
    present = it::PresentOp::create(*builder, loc, cursor);
  return present;
}

Value Scope::both(Value a, Value b) {
  if (!a || !b || a == b)
    return a ? a : b;
  return arith::AndIOp::create(*builder, loc, a, b);
}

Value Scope::either(Value a, Value b) {
  if (!a || !b || a == b)
    return a == b ? a : Value();
  return arith::OrIOp::create(*builder, loc, a, b);
}

std::optional<Entry> Scope::entryOf(Term term) const {
  auto found = entries.find(term);
  if (found == entries.end())
    return std::nullopt;
  Entry entry = found->second;
  if (assumed.contains(entry.present))
    entry.present = {};
  return entry;
}

} // namespace halley
