// Terms that have no free index.

#include "frontend/emit/FormulaEmitter.h"

using namespace mlir;

namespace halley::frontend {

using arith::CmpIPredicate;
using ta::Operator;

Type FormulaEmitter::operandType(const Term &term, unsigned operand) {
  if (term.kind == Term::Test)
    return emitter.typeOf(term.operandType());
  ta::OperatorTraits traits = ta::traitsOf(term.op);
  bool isIgnored = operand == 0 ? traits.ignoresLeft : traits.ignoresRight;
  return typeOf(isIgnored && term.kind != Term::Join ? *term.operands[operand]
                                                     : term);
}

static bool shortCircuits(const Term &term) {
  return term.kind == Term::Test &&
         (term.op == Operator::And || term.op == Operator::Or);
}

Value FormulaEmitter::condition(const Term &term) {
  if (shortCircuits(term))
    return shortCircuit(term);
  return ta::emitIsNonzero(builder, locate(term), ownScalar(term));
}

Value FormulaEmitter::shortCircuit(const Term &term) {
  Location loc = locate(term);
  Value left = condition(*term.operands[0]);
  auto branch = scf::IfOp::create(builder, loc, builder.getI1Type(), left,
                                  /*withElseRegion=*/true);
  bool isAnd = term.op == Operator::And;
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToEnd(isAnd ? branch.elseBlock()
                                       : branch.thenBlock());
  scf::YieldOp::create(builder, loc, left);
  builder.setInsertionPointToEnd(isAnd ? branch.thenBlock()
                                       : branch.elseBlock());
  scf::YieldOp::create(builder, loc, condition(*term.operands[1]));
  return branch.getResult(0);
}

Value FormulaEmitter::binaryScalar(const Term &term) {
  if (shortCircuits(term))
    return emitter.cast(term.place, shortCircuit(term), typeOf(term));
  Location loc = locate(term);
  Value left = scalar(*term.operands[0], operandType(term, 0));
  Value right = scalar(*term.operands[1], operandType(term, 1));
  if (term.kind != Term::Select)
    return ta::emitBinary(builder, loc, term.op, left, right, typeOf(term));
  return builder.createOrFold<arith::SelectOp>(
      loc, ta::emitIsNonzero(builder, loc, right), left,
      ta::emitNumber(builder, loc, typeOf(term), 0));
}

Value FormulaEmitter::dimension(const Term &term) {
  const Formula &number = *term.subscripts[0].fixed;
  Span place = number.text;
  Value which = emitter.cast(place, emitWhole(emitter, number, "a dimension"),
                             builder.getIndexType());
  SmallVector<Value> shape = shapeOf(emitter, *term.variable);
  emitter.check(place,
                emitter.compare(place, CmpIPredicate::ult, which,
                                emitter.index(place, std::ssize(shape))),
                {"'", term.variable->name, "' has no dimension ", which,
                 ": its rank is ", std::to_string(shape.size()),
                 ", and dimensions count from 0"});
  Value size = shape[0];
  for (int64_t other : llvm::seq<int64_t>(1, std::ssize(shape)))
    size = builder.createOrFold<arith::SelectOp>(
        locate(term),
        emitter.compare(place, CmpIPredicate::eq, which,
                        emitter.index(place, other)),
        shape[other], size);
  return emitter.cast(term.place, size, typeOf(term));
}

Value FormulaEmitter::ownScalar(const Term &term) {
  Location loc = locate(term);
  if (term.reduced.any())
    return computedScalar(term);
  switch (term.kind) {
  case Term::Constant:
    return arith::ConstantOp::create(builder, loc, term.constant);
  case Term::Scalar:
    return emitter.values.at(term.variable);
  case Term::Time:
    return ta::TimeOp::create(builder, loc);
  case Term::Nnz:
    return ta::NnzOp::create(builder, loc, emitter.values.at(term.variable));
  case Term::Dim:
    return dimension(term);
  case Term::Result:
    return emitCall(emitter, *term.call).front();
  case Term::Map:
    return ta::emitUnary(
        builder, loc, term.op,
        scalar(*term.operands[0], emitter.typeOf(term.operandType())),
        typeOf(term));
  case Term::Reduce:
    return scalar(*term.operands[0], typeOf(term));
  case Term::Meet:
  case Term::Product:
  case Term::Join:
  case Term::Test:
  case Term::Select:
    return binaryScalar(term);
  case Term::Where: {
    Value holds = condition(*term.operands[0]);
    Value then = scalar(*term.operands[1], typeOf(term));
    return builder.createOrFold<arith::SelectOp>(
        loc, holds, then, scalar(*term.operands[2], typeOf(term)));
  }
  case Term::Along:
  case Term::Coordinate:
  case Term::Access:
  case Term::Random:
  case Term::Has:
  case Term::Full:
    return computedScalar(term);
  }
}

Value FormulaEmitter::scalar(const Term &term, Type type) {
  Value value = once(&term, [&] { return ownScalar(term); });
  // Folding keeps a conversion that rounds, such as that of 0.1 to a float.
  if (FloatAttr real; matchPattern(value, m_Constant(&real)))
    return ta::emitNumber(builder, locate(term), type, real.getValueAsDouble());
  return emitter.cast(term.place, value, type);
}

Value emitScalar(Emitter &emitter, const Formula &formula, Type type) {
  return FormulaEmitter(emitter, formula)
      .scalar(*formula.root, type ? type : emitter.typeOf(formula.root->type));
}

Value emitCondition(Emitter &emitter, const Formula &formula) {
  return FormulaEmitter(emitter, formula).condition(*formula.root);
}

Value emitWhole(Emitter &emitter, const Formula &formula, StringRef what) {
  return requireWhole(emitter, formula.text, emitScalar(emitter, formula),
                      what);
}

Value requireWhole(Emitter &emitter, Span place, Value number, StringRef what) {
  OpBuilder &builder = emitter.builder;
  Location loc = emitter.locate(place);
  if (Type type = number.getType(); isa<FloatType>(type)) {
    // This is NaN for an infinity, which is thus refused too.
    Value fraction = builder.createOrFold<arith::SubFOp>(
        loc, number,
        ta::emitUnary(builder, loc, Operator::Floor, number, type));
    emitter.check(place,
                  builder.createOrFold<arith::CmpFOp>(
                      loc, arith::CmpFPredicate::OEQ, fraction,
                      ta::emitNumber(builder, loc, type, 0)),
                  {what, " must be a whole number, not ", number,
                   "; to round down, write floor(...)"});
  }
  return emitter.cast(place, number, builder.getI64Type());
}

void checkSubscript(Emitter &emitter, Span place, Value isInRange,
                    Value subscript, const Variable &tensor,
                    unsigned dimension) {
  const Size &size = emitter.sizes.at(tensor.labels[dimension]);
  std::string where = tensor.rank() == 1
                          ? ""
                          : "dimension " + std::to_string(dimension) + " of ";
  emitter.check(place, isInRange,
                {"subscript ", subscript, " is out of range: ", where, "'",
                 tensor.name, "' has size ", size.value,
                 ", and subscripts count from 0"},
                size.origin);
}

Value emitCoordinate(Emitter &emitter, const Formula &subscript,
                     const Variable &tensor, unsigned dimension) {
  if (Value known = emitter.targetCoordinates.lookup(&subscript))
    return known;
  Span place = subscript.text;
  Value whole = emitWhole(emitter, subscript, "a subscript");
  Value coordinate = emitter.cast(place, whole, emitter.builder.getIndexType());
  Value size = emitter.sizes.at(tensor.labels[dimension]).value;
  checkSubscript(emitter, place,
                 emitter.compare(place, CmpIPredicate::ult, coordinate, size),
                 whole, tensor, dimension);
  return coordinate;
}

void emit(Emitter &emitter, const AssignScalar &assignment) {
  Value value = emitScalar(emitter, *assignment.value, assignment.target->type);
  emitter.values[assignment.target] = value;
}

} // namespace halley::frontend
