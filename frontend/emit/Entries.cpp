// The entry ops inside a ta.compute.

#include "frontend/emit/FormulaEmitter.h"

using namespace mlir;

namespace halley::frontend {

using ta::EntryType;
using ta::Operator;

Value castEntry(OpBuilder &builder, Value entry, Type type) {
  if (ta::elementTypeOf(entry.getType()) == type)
    return entry;
  return ta::MapOp::create(builder, entry.getLoc(), EntryType::get(type),
                           Operator::Cast, entry);
}

Value FormulaEmitter::number(Location loc, TypedAttr value) {
  return outside(
      [&]() -> Value { return ta::emitConstant(builder, loc, value); });
}

Value FormulaEmitter::apply(Operator op, Value left, Value right) {
  return ta::MeetOp::create(builder, left.getLoc(), left.getType(), op, left,
                            right);
}

Value FormulaEmitter::apply(Operator op, Value left, TypedAttr right) {
  Location loc = left.getLoc();
  return apply(op, left,
               ta::ScalarOp::create(builder, loc, number(loc, right)));
}

Value FormulaEmitter::full(Value entry, TypedAttr otherwise) {
  return ta::FullOp::create(builder, entry.getLoc(), entry,
                            number(entry.getLoc(), otherwise));
}

static TypedAttr zeroOf(Value entry) {
  return ta::numberAttr(ta::elementTypeOf(entry.getType()), 0);
}

Value FormulaEmitter::zeroOrAbsent(Value entry) {
  return nonzero(
      apply(Operator::Eq, full(entry, zeroOf(entry)), zeroOf(entry)));
}

Value FormulaEmitter::random(const Term &term) {
  Value key = once(&term.free, [&]() -> Value {
    return ta::RandomKeyOp::create(builder, locate(term));
  });
  auto indices = llvm::map_to_vector(
      membersOf(term.free), [&](unsigned index) { return bound[index]; });
  return ta::RandomOp::create(builder, locate(term),
                              EntryType::get(typeOf(term)), key, indices);
}

/// Also a Select, and a Product before its reduction.
Value FormulaEmitter::meet(const Term &term) {
  Value left = entry(*term.operands[0], operandType(term, 0));
  Value right = entry(*term.operands[1], operandType(term, 1));
  if (term.kind == Term::Select)
    right = ta::NonzeroOp::create(builder, locate(term), right);
  return ta::MeetOp::create(builder, locate(term), EntryType::get(typeOf(term)),
                            term.op, left, right);
}

/// A Test or a Has, whose 0 or 1 can be had in any type.
Value FormulaEmitter::truth(const Term &term, Type type) {
  Location loc = locate(term);
  auto orZero = [&](Value operand) { return full(operand, zeroOf(operand)); };
  if (term.kind == Term::Has) {
    Value stored = storedEntry(*term.operands[0], typeOf(*term.operands[0]));
    Value one = ta::ScalarOp::create(builder, loc,
                                     number(loc, ta::numberAttr(type, 1)));
    return orZero(ta::MeetOp::create(builder, loc, one.getType(),
                                     Operator::Second, stored, one));
  }
  auto side = [&](unsigned operand) {
    Value value = entry(*term.operands[operand], operandType(term, operand));
    return term.operands[operand]->isEverywhere ? value : orZero(value);
  };
  Value left = side(0);
  return ta::MeetOp::create(builder, loc, EntryType::get(type), term.op, left,
                            side(1));
}

Value FormulaEmitter::reduction(const Term &term) {
  auto folded = [&] {
    if (term.kind == Term::Product)
      return meet(term);
    const Term &operand = *term.operands[0];
    return entry(
        operand,
        typeOf(ta::traitsOf(term.fold).givesCoordinate ? operand : term));
  };
  Value reduced =
      reduce(locate(term), term.fold, typeOf(term), term.reduced, folded);
  // Along an index of size 0 there is nothing to fold, yet there is an entry.
  if (term.reduced.none() || term.isScalar() || !term.isEverywhere)
    return reduced;
  return full(reduced, ta::identityOf(term.fold, typeOf(term)));
}

Value FormulaEmitter::where(const Term &term) {
  Value condition = entry(*term.operands[0], typeOf(*term.operands[0]));
  Value then = entry(*term.operands[1], typeOf(term));
  then = filtered(then, nonzero(condition));
  Value otherwise = entry(*term.operands[2], typeOf(term));
  Value either =
      ta::JoinOp::create(builder, locate(term), Operator::First, then,
                         filtered(otherwise, zeroOrAbsent(condition)));
  return term.isEverywhere ? full(either, zeroOf(either)) : either;
}

Value FormulaEmitter::ownEntry(const Term &term) {
  Location loc = locate(term);
  Type type = typeOf(term);
  switch (term.kind) {
  case Term::Coordinate:
    return ta::CoordinateOp::create(builder, loc, EntryType::get(type),
                                    bound[term.index]);
  case Term::Access:
    return access(term);
  case Term::Random:
    return random(term);
  case Term::Map: {
    Value operand =
        entry(*term.operands[0], emitter.typeOf(term.operandType()));
    return castEntry(
        builder,
        ta::MapOp::create(builder, loc, operand.getType(), term.op, operand),
        type);
  }
  case Term::Meet:
  case Term::Select:
    return meet(term);
  case Term::Join: {
    Value left = entry(*term.operands[0], type);
    Value right = entry(*term.operands[1], type);
    return ta::JoinOp::create(builder, loc, term.op, left, right,
                              term.isZeroFilled);
  }
  case Term::Test:
  case Term::Has:
    return truth(term, type);
  case Term::Full: {
    Value stored = storedEntry(*term.operands[0], type);
    const Term &otherwise = *term.operands[1];
    return ta::FullOp::create(builder, loc, stored,
                              outside([&] { return scalar(otherwise, type); }));
  }
  case Term::Where:
    return where(term);
  case Term::Along:
    return along(term);
  case Term::Product:
  case Term::Reduce:
    return reduction(term);
  case Term::Constant:
  case Term::Scalar:
  case Term::Time:
  case Term::Nnz:
  case Term::Dim:
  case Term::Result:
    llvm_unreachable("these are always scalars");
  }
}

Value FormulaEmitter::entry(const Term &term, Type type) {
  if (term.isScalar())
    return ta::ScalarOp::create(builder, locate(term),
                                outside([&] { return scalar(term, type); }));
  if (term.kind == Term::Test || term.kind == Term::Has)
    return truth(term, type);
  return castEntry(builder, ownEntry(term), type);
}

Value FormulaEmitter::storedEntry(const Term &term, Type type) {
  return term.kind == Term::Access ? castEntry(builder, access(term), type)
                                   : entry(term, type);
}

} // namespace halley::frontend
