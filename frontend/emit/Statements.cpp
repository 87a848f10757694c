// A ta.compute, and the ops that bind indices inside it.

#include "frontend/emit/FormulaEmitter.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace halley::frontend {

SmallVector<Value> FormulaEmitter::sizesOf(ArrayRef<unsigned> indices) {
  return llvm::map_to_vector(indices,
                             [&](unsigned index) { return sizes[index]; });
}

SmallVector<StringRef> FormulaEmitter::namesOf(ArrayRef<unsigned> indices) {
  return llvm::map_to_vector(
      indices, [&](unsigned index) { return formula.indices[index].name; });
}

void FormulaEmitter::emitBody(Operation *op, ArrayRef<unsigned> indices,
                              EmitEntry emitEntry) {
  mlir::Block &body = op->getRegion(0).front();
  auto compute = dyn_cast<ta::ComputeOp>(op);
  llvm::SaveAndRestore innermost(enclosing, compute ? compute : enclosing);
  llvm::SaveAndRestore outerIndices(bound);
  for (auto [index, argument] : llvm::zip(indices, body.getArguments()))
    bound[index] = argument;
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToEnd(&body);
  ta::YieldOp::create(builder, op->getLoc(), emitEntry());
}

ta::ComputeOp FormulaEmitter::compute(Location loc, Type type, StringRef label,
                                      ArrayRef<unsigned> indices,
                                      TypedAttr fill, EmitEntry emitEntry,
                                      ArrayRef<int64_t> at) {
  auto inOrder = llvm::to_vector(llvm::seq<int64_t>(std::ssize(indices)));
  auto op = ta::ComputeOp::create(builder, loc, type, label, sizesOf(indices),
                                  namesOf(indices),
                                  at.empty() ? ArrayRef(inOrder) : at, fill);
  emitBody(op, indices, emitEntry);
  return op;
}

Value FormulaEmitter::reduce(Location loc, ta::Operator op, Type type,
                             IndexSet indices, EmitEntry emitEntry) {
  if (indices.none())
    return emitEntry();
  SmallVector<unsigned> members = membersOf(indices);
  auto reduction = ta::ReduceOp::create(builder, loc, ta::EntryType::get(type),
                                        op, sizesOf(members), namesOf(members));
  emitBody(reduction, members, emitEntry);
  return reduction;
}

Value FormulaEmitter::outside(function_ref<Value()> emitValue) {
  OpBuilder::InsertionGuard guard(builder);
  if (enclosing)
    builder.setInsertionPoint(enclosing);
  llvm::SaveAndRestore<ta::ComputeOp> none(enclosing, nullptr);
  return emitValue();
}

Value FormulaEmitter::once(const void *key, function_ref<Value()> emitValue) {
  if (Value known = emitted.lookup(key))
    return known;
  Value value = outside(emitValue);
  return emitted[key] = value;
}

Value FormulaEmitter::computedScalar(const Term &term) {
  Type type = typeOf(term);
  return compute(locate(term), type, "", {}, ta::identityOf(term.fold, type),
                 [&] { return ownEntry(term); });
}

Value FormulaEmitter::storedValue(ta::TensorType target) {
  const Term &root = *formula.root;
  Type element = target.getElementType();
  if (!root.dropsZeros || target.isDense())
    return entry(root, element);
  // Zeros are judged before conversion, which keeps a truth value as it is.
  bool isTruth = root.kind == Term::Test || root.kind == Term::Has;
  return castEntry(
      builder, nonzero(entry(root, isTruth ? element : typeOf(root))), element);
}

Value FormulaEmitter::tensor(const Compute &statement) {
  ta::TensorType type = statement.target->tensorType();
  auto indices = llvm::to_vector(
      llvm::seq_inclusive<unsigned>(0, *llvm::max_element(statement.at)));
  TypedAttr fill = ta::identityOf(
      statement.filledBy.value_or(ta::Operator::Add), type.getElementType());
  // Where the rest is kept, what is missing on the diagonal must be written
  // too.
  bool writesFill = statement.keepsTheRest && !formula.root->isEverywhere;
  ta::ComputeOp op = compute(
      emitter.locate(emitter.statement), type, statement.target->name, indices,
      fill,
      [&] {
        return writesFill ? full(storedValue(type), fill) : storedValue(type);
      },
      statement.at);
  op.setDirection(statement.direction);
  if (statement.keepsTheRest) {
    op.getIntoMutable().assign(emitter.values.at(statement.target));
    op.setCombiner(ta::Operator::Second);
  }
  return op;
}

Value FormulaEmitter::find(Type vector) {
  const Term &root = *formula.root;
  Location loc = emitter.locate(emitter.statement);
  Value found = compute(
      loc, ta::TensorType::inOrder(typeOf(root), ta::LevelKind::CU, indexWidth),
      "find", membersOf(root.free), {},
      [&] { return nonzero(entry(root, typeOf(root))); });
  constexpr int crd = 2;
  return ta::UnpackOp::create(builder, loc, vector, found, crd);
}

void emit(Emitter &emitter, const Compute &compute) {
  bindShape(emitter, compute);
  Value result = FormulaEmitter(emitter, *compute.value).tensor(compute);
  emitter.values[compute.target] = result;
}

void emit(Emitter &emitter, const Find &find) {
  receive(emitter, emitter.statement, *find.target,
          FormulaEmitter(emitter, *find.condition).find(find.target->type),
          {"taken", {"find"}});
}

} // namespace halley::frontend
