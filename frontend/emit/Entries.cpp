// The region of a ta.compute.

#include "frontend/emit/FormulaEmitter.h"

#include "llvm/Support/SaveAndRestore.h"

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

SmallVector<Value> FormulaEmitter::sizesOf(ArrayRef<unsigned> indices) {
  return llvm::map_to_vector(indices,
                             [&](unsigned index) { return sizes[index]; });
}

SmallVector<StringRef> FormulaEmitter::namesOf(ArrayRef<unsigned> indices) {
  return llvm::map_to_vector(
      indices, [&](unsigned index) { return formula.indices[index].name; });
}

void FormulaEmitter::emitBody(Operation *op, ArrayRef<unsigned> indices,
                              function_ref<Value()> emitEntry) {
  mlir::Block &body = op->getRegion(0).front();
  auto compute = dyn_cast<ta::ComputeOp>(op);
  llvm::SaveAndRestore innermost(enclosing, compute ? compute : enclosing);
  llvm::SaveAndRestore outerIndices(bound);
  for (auto [index, argument] : llvm::zip_equal(indices, body.getArguments()))
    bound[index] = argument;
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToEnd(&body);
  ta::YieldOp::create(builder, op->getLoc(), emitEntry());
}

Value FormulaEmitter::outside(function_ref<Value()> emitValue) {
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPoint(enclosing);
  return emitValue();
}

Value FormulaEmitter::number(const Term &term, TypedAttr value) {
  return outside([&]() -> Value {
    return arith::ConstantOp::create(builder, locate(term), value);
  });
}

Value FormulaEmitter::access(const Term &term) {
  SmallVector<Value> subscripts;
  for (auto [dimension, subscript] : llvm::enumerate(term.subscripts))
    subscripts.push_back(
        !subscript.fixed ? bound[subscript.index] : outside([&] {
          return emitCoordinate(emitter, *subscript.fixed, *term.variable,
                                dimension);
        }));
  return ta::AccessOp::create(builder, locate(term), term.variable->name,
                              emitter.values.at(term.variable), subscripts);
}

Value FormulaEmitter::random(const Term &term) {
  Value key = outside([&]() -> Value {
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
  auto orZero = [&](Value operand) -> Value {
    Type element = ta::elementTypeOf(operand.getType());
    return ta::FullOp::create(builder, loc, operand,
                              number(term, ta::numberAttr(element, 0)));
  };
  if (term.kind == Term::Has) {
    Value stored = storedEntry(*term.operands[0], typeOf(*term.operands[0]));
    Value one = ta::ScalarOp::create(builder, loc,
                                     number(term, ta::numberAttr(type, 1)));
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
  if (term.reduced.none())
    return folded();
  SmallVector<unsigned> indices = membersOf(term.reduced);
  auto reduce =
      ta::ReduceOp::create(builder, locate(term), EntryType::get(typeOf(term)),
                           term.fold, sizesOf(indices), namesOf(indices));
  emitBody(reduce, indices, folded);
  // Along an index of size 0 there is nothing to fold, yet there is an entry.
  if (term.isScalar() || !term.isEverywhere)
    return reduce;
  return ta::FullOp::create(
      builder, locate(term), reduce,
      number(term, ta::identityOf(term.fold, typeOf(term))));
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
  case Term::Map:
    return ta::MapOp::create(builder, loc, EntryType::get(type), term.op,
                             entry(*term.operands[0], type));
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
    return ta::FullOp::create(builder, loc, stored, outside([&] {
                                return scalar(*term.operands[1], type);
                              }));
  }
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

Value FormulaEmitter::computedScalar(const Term &term) {
  Type type = typeOf(term);
  auto compute = ta::ComputeOp::create(
      builder, locate(term), type, "", ValueRange(), ArrayRef<StringRef>(),
      ArrayRef<int64_t>(), ta::identityOf(term.fold, type));
  emitBody(compute, {}, [&] { return ownEntry(term); });
  return compute;
}

Value FormulaEmitter::tensor(const Compute &statement) {
  const Term &root = *formula.root;
  ta::TensorType type = statement.target->tensorType();
  Type element = type.getElementType();
  auto indices = llvm::to_vector(
      llvm::seq_inclusive<unsigned>(0, *llvm::max_element(statement.at)));
  auto compute = ta::ComputeOp::create(
      builder, emitter.locate(emitter.statement), type, statement.target->name,
      sizesOf(indices), namesOf(indices), statement.at,
      ta::identityOf(statement.filledBy.value_or(Operator::Add), element));
  compute.setDirection(statement.direction);
  if (statement.keepsTheRest) {
    compute.getIntoMutable().assign(emitter.values.at(statement.target));
    compute.setCombiner(Operator::Second);
  }
  emitBody(compute, indices, [&] {
    if (!root.isEverywhere || type.isDense())
      return entry(root, element);
    // Zeros are judged before conversion, which keeps a truth value as it is.
    bool isTruth = root.kind == Term::Test || root.kind == Term::Has;
    Value value = entry(root, isTruth ? element : typeOf(root));
    return castEntry(
        builder, ta::NonzeroOp::create(builder, locate(root), value), element);
  });
  return compute;
}

void emit(Emitter &emitter, const Compute &compute) {
  bindShape(emitter, compute);
  Value result = FormulaEmitter(emitter, *compute.value).tensor(compute);
  emitter.values[compute.target] = result;
}

} // namespace halley::frontend
