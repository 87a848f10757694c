// Statements that give a tensor its value without a formula of indices.

#include "frontend/emit/FormulaEmitter.h"

using namespace mlir;

namespace halley::frontend {

static Value emitCopy(Emitter &emitter, Span place, Value source,
                      StringRef sourceName, ValueRange shape,
                      const Variable &target) {
  OpBuilder &builder = emitter.builder;
  Location loc = emitter.locate(place);
  ta::TensorType type = target.tensorType();
  auto copy = ta::ComputeOp::create(
      builder, loc, type, target.name, shape,
      ArrayRef(madeUpIndexNames).take_front(shape.size()),
      llvm::to_vector(llvm::seq<int64_t>(std::ssize(shape))));
  mlir::Block &body = copy.getBodyRegion().front();
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToEnd(&body);
  Value entry = ta::AccessOp::create(builder, loc, sourceName, source,
                                     body.getArguments());
  if (cast<ta::TensorType>(source.getType()).isDense() && !type.isDense())
    entry = ta::NonzeroOp::create(builder, loc, entry);
  ta::YieldOp::create(builder, loc,
                      castEntry(builder, entry, type.getElementType()));
  return copy;
}

Value emitConversion(Emitter &emitter, Span place, const Variable &source,
                     const Variable &target) {
  Value value = emitter.values.at(&source);
  SmallVector<Value> shape = shapeOf(emitter, source);
  bindShape(emitter, place, target, shape, {"taken", {"'", source.name, "'"}});
  return value.getType() == target.type
             ? value
             : emitCopy(emitter, place, value, source.name, shape, target);
}

void receive(Emitter &emitter, Span place, const Variable &target, Value tensor,
             const Provenance &provenance) {
  emitter.values[&target] = tensor;
  bindShape(emitter, place, target, measure(emitter, place, tensor),
            provenance);
}

void emit(Emitter &emitter, const Copy &copy) {
  Value value =
      emitConversion(emitter, emitter.statement, *copy.source, *copy.target);
  // A statement has a plan to explain, even if it shares everything.
  if (copy.source->type == copy.target->type)
    value = emitCopy(emitter, emitter.statement, value, copy.source->name,
                     shapeOf(emitter, *copy.source), *copy.target);
  emitter.values[copy.target] = value;
}

void emit(Emitter &emitter, const SetEntry &set) {
  SmallVector<Value> coordinates;
  for (auto [dimension, subscript] : llvm::enumerate(set.subscripts)) {
    coordinates.push_back(
        emitCoordinate(emitter, *subscript.fixed, *set.target, dimension));
    emitter.targetCoordinates[subscript.fixed] = coordinates.back();
  }
  Value value =
      emitScalar(emitter, *set.value, emitter.typeOf(set.target->kind));
  emitter.targetCoordinates.clear();
  Value &tensor = emitter.values[set.target];
  tensor = ta::SetOp::create(emitter.builder, emitter.locate(emitter.statement),
                             tensor, coordinates, value);
}

/// A sparse target's zeros are judged before conversion, so its literal is
/// made in a type that keeps each number as it is.
static Type literalElementType(Emitter &emitter, const Literal &literal) {
  if (literal.target->tensorType().isDense())
    return emitter.typeOf(literal.target->kind);
  if (isComplex(literal.target->kind))
    return emitter.typeOf(NumberKind::Complex);
  bool isWhole = isInteger(literal.target->kind) &&
                 llvm::all_of(literal.values, [](const Formula *value) {
                   return isInteger(value->root->type);
                 });
  return emitter.typeOf(isWhole ? NumberKind::Long : NumberKind::Double);
}

void emit(Emitter &emitter, const Literal &literal) {
  Span place = emitter.statement;
  Type element = literalElementType(emitter, literal);
  auto values = llvm::map_to_vector(literal.values, [&](const Formula *value) {
    return emitScalar(emitter, *value, element);
  });
  Value dense = ta::LiteralOp::create(
      emitter.builder, emitter.locate(place),
      denseTypeOf(element, literal.shape.size()), literal.shape, values);
  if (dense.getType() != literal.target->type)
    dense = emitCopy(emitter, place, dense, "literal",
                     measure(emitter, place, dense), *literal.target);
  receive(emitter, place, *literal.target, dense, {"taken", {"the literal"}});
}

void emit(Emitter &emitter, const Pack &pack) {
  auto arrays = llvm::map_to_vector(pack.arrays, [&](const Variable *array) {
    return emitter.values.at(array);
  });
  emitter.values[pack.target] = ta::PackOp::create(
      emitter.builder, emitter.locate(emitter.statement), pack.target->type,
      arrays, shapeOf(emitter, *pack.target));
}

void emit(Emitter &emitter, const Unpack &unpack) {
  Span place = emitter.statement;
  Value source = emitter.values.at(unpack.source);
  for (auto [which, array] : llvm::enumerate(unpack.arrays))
    receive(emitter, place, *array,
            ta::UnpackOp::create(emitter.builder, emitter.locate(place),
                                 array->type, source, which),
            {"taken", {"unpack(", unpack.source->name, ")"}});
}

void emit(Emitter &emitter, const Factorise &factorise) {
  auto tensors =
      llvm::map_to_vector(factorise.arguments, [&](const Variable *tensor) {
        return emitter.values.at(tensor);
      });
  auto op = ta::FactoriseOp::create(
      emitter.builder, emitter.locate(factorise.name), factorise.kind, tensors);
  for (auto [variable, value] : llvm::zip(factorise.results, op.getFactors()))
    receive(emitter, factorise.name, *variable, value,
            {"returned", {"this call"}});
}

} // namespace halley::frontend
