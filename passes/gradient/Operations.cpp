// The backward step of each op that has no control flow. Most ops on whole
// tensors are reversed as the statement that would give the same result.
#include "passes/gradient/Step.h"
#include "passes/support/Presence.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace halley {

using enum TermKind;
using ta::Operator;

void Step::reverse(Operation *op) {
  auto isComplex = [&](Value value) {
    return backward.activity.has(value) &&
           isa<ComplexType>(ta::elementTypeOf(value.getType()));
  };
  if (llvm::any_of(op->getOperands(), isComplex) ||
      llvm::any_of(op->getResults(), isComplex))
    return backward.refuse(loc, "a complex value");
  subject = op->getResult(0);
  llvm::TypeSwitch<Operation *>(op)
      .Case([&](ta::ComputeOp each) { reverseStatement(each); })
      .Case([&](ta::SetOp each) { reverseSet(each); })
      .Case([&](ta::SetSliceOp each) { reverseSetSlice(each); })
      .Case([&](ta::LiteralOp each) { reverseLiteral(each); })
      .Case([&](ta::PackOp each) { reversePack(each); })
      .Case([&](ta::UnpackOp each) { reverseUnpack(each); })
      .Case([&](ta::AlongOp each) { reverseAlong(each); })
      .Case([&](ta::FactoriseOp each) {
        if (each.getKind() == ta::Factorisation::Solve)
          reverseSolve(each);
        else if (each.getKind() == ta::Factorisation::Cholesky)
          reverseCholesky(each);
        else
          backward.refuse(loc, stringifyEnum(each.getKind()) +
                                   "; only solve and cholesky have one");
      })
      .Case([&](ta::ReadOp) { backward.refuse(loc, "a file"); })
      .Case([&](ta::RestoreOp) {
        backward.refuse(loc, "the gradient of a loop or a branch");
      })
      .Default([&](Operation *) { reverseScalar(op); });
  emitChanges();
}

void Step::reverseAs(Value result, ArrayRef<Index> indices, Term root) {
  auto format = formatOf(result);
  Indices scope(llvm::from_range, indices);
  // A dense level may also store places where the root has no entry.
  bool isExact = format && scope.size() == indices.size() &&
                 fillsDenseLevels(root, format, format.byLevel(indices));
  propagate(root, {at(adjointOf(result), indices), scope.takeVector(), isExact,
                   at(result, indices)});
}

void Step::reverseStatement(ta::ComputeOp op) {
  Statement statement = readStatement(op, pool);
  Term root = statement.root;
  auto indices = llvm::map_to_vector(
      op.getAt(), [&](int64_t number) { return statement.loops[number]; });
  // A copy has its source's pattern.
  if (root->is(Access) && root->format == statement.format() &&
      !statement.into && root->indices == statement.levels &&
      statement.loops.size() == indices.size())
    return addAdjoint(root->value, adjointOf(op));
  reverseAs(op, indices, root);
  if (!backward.activity.has(statement.into))
    return;
  // The diagonal was replaced, and the rest kept.
  emitChanges();
  Value into = std::exchange(statement.into, adjointOf(op));
  statement.root = pool.number(root->type, 0);
  statement.label = backward.labelFor(into);
  addAdjoint(into, emitStatement(builder, statement));
}

void Step::reverseScalar(Operation *op) {
  Value result = op->getResult(0), adjoint = adjointOf(result);
  Value zero = ta::emitNumber(builder, loc, result.getType(), 0);
  auto choose = [&](Value condition, Value first, Value second) {
    return builder.createOrFold<arith::SelectOp>(loc, condition, first, second);
  };
  if (auto select = dyn_cast<arith::SelectOp>(op)) {
    addAdjoint(select.getTrueValue(),
               choose(select.getCondition(), adjoint, zero));
    return addAdjoint(select.getFalseValue(),
                      choose(select.getCondition(), zero, adjoint));
  }
  std::optional<Operator> applied = ta::operatorOf(op);
  if (!applied)
    return backward.refuse(loc, "'" + op->getName().getStringRef() + "'");
  Term x = pool.scalar(op->getOperands().front()),
       y = pool.scalar(op->getOperands().back());
  ta::Slopes slopes = ta::traitsOf(*applied).slopes();
  for (auto [operand, slope] : llvm::zip(op->getOperands(), slopes)) {
    if (!backward.activity.has(operand) || slope.is(0))
      continue;
    Value change = emitScalar(builder, loc,
                              apply(Operator::Mul, pool.scalar(adjoint),
                                    slopeOf(slope, x, y, pool.scalar(result))));
    // On the side of a choice that was not taken, the slope may be infinite.
    if (slope.kind != ta::Slope::Number)
      change = choose(ta::emitIsNonzero(builder, loc, adjoint), change, zero);
    addAdjoint(operand, ta::emitCast(builder, loc, change, operand.getType()));
  }
}

Value Step::entryOf(Value tensor, ValueRange coordinates) {
  Term entry = at(tensor, llvm::to_vector(coordinates));
  return make(entry->type, subject, {}, entry);
}

void Step::reverseSet(ta::SetOp op) {
  Value adjoint = adjointOf(op), tensor = op.getTensor();
  if (backward.activity.has(op.getValue()))
    addAdjoint(op.getValue(), entryOf(adjoint, op.getCoordinates()));
  if (!backward.activity.has(tensor))
    return;
  Value rest = ta::SetOp::create(
      builder, loc, adjoint, op.getCoordinates(),
      ta::emitNumber(builder, loc, op.getValue().getType(), 0));
  if (op.getType().isDense())
    return addAdjoint(tensor, rest);
  IndexList indices = indicesFor(tensor);
  propagate(at(tensor, indices), {at(rest, indices), indices});
}

void Step::reverseSetSlice(ta::SetSliceOp op) {
  Value adjoint = adjointOf(op);
  IndexList whole = indicesFor(op.getTensor()), own = indicesFor(op.getSlice()),
            placed = own;
  Term isInside = nullptr;
  for (auto [dimension, coordinate] :
       llvm::zip(op.getType().getDimensions(), op.getPrefix())) {
    placed[dimension] = coordinate;
    isInside =
        within(isInside, pool.match(whole[dimension], pool.scalar(coordinate)));
  }
  propagate(at(op.getSlice(), own), {at(adjoint, placed), own});
  propagate(at(op.getTensor(), whole),
            {outside(at(adjoint, whole), isInside), whole});
}

void Step::reverseLiteral(ta::LiteralOp op) {
  for (auto [position, value] : llvm::enumerate(op.getValues())) {
    if (!backward.activity.has(value))
      continue;
    SmallVector<Value> coordinates(op.getShape().size());
    auto rest = static_cast<int64_t>(position);
    for (unsigned dimension : llvm::reverse(op.getType().getDimensions())) {
      coordinates[dimension] = arith::ConstantIndexOp::create(
          builder, loc, rest % op.getShape()[dimension]);
      rest /= op.getShape()[dimension];
    }
    addAdjoint(value, entryOf(adjointOf(op), coordinates));
  }
}

/// Packing the values' positions shows where each entry came from.
void Step::reversePack(ta::PackOp op) {
  SmallVector<Value> arrays(op.getArrays());
  Value values = arrays[0];
  Type whole = builder.getI64Type();
  IndexList along = indicesFor(values), indices = indicesFor(op);
  arrays[0] =
      make(cast<ta::TensorType>(values.getType()).withElementType(whole),
           values, along, coordinateOf(along[0]));
  Value positions = ta::PackOp::create(
      builder, loc, op.getType().withElementType(whole), arrays, op.getSizes());
  send(values, at(positions, indices),
       pool.cast(at(adjointOf(op), indices),
                 ta::elementTypeOf(values.getType())),
       indices);
}

void Step::reverseUnpack(ta::UnpackOp op) {
  Value tensor = op.getTensor();
  ta::TensorType format = op.getTensor().getType();
  SmallVector<Value> arrays = {adjointOf(op)};
  while (arrays.size() <= format.getNumIndexArrays())
    arrays.push_back(ta::UnpackOp::create(
        builder, loc, op.getType().withElementType(format.getIndexType()),
        tensor, arrays.size()));
  Value packed = ta::PackOp::create(builder, loc, format, arrays,
                                    backward.sizesOf(tensor));
  IndexList indices = indicesFor(tensor);
  propagate(at(tensor, indices), {at(packed, indices), indices});
}

/// The adjoint of running sums is running sums from the other end.
void Step::reverseAlong(ta::AlongOp op) {
  Value adjoint = adjointOf(op), source = op.getSource();
  IndexList indices = indicesFor(source);
  auto mirror = [&](Value tensor) {
    unsigned last = op.getType().getDimensions().back();
    IndexList from = indices;
    from[last] = newIndex(sizeOf(indices[last]));
    Term end = apply(Operator::Sub, pool.scalar(sizeOf(from[last])), 1);
    Term isImage = pool.match(
        indices[last], apply(Operator::Sub, end, coordinateOf(from[last])));
    return sumOver(from[last], pool.filtered(at(tensor, from), isImage));
  };
  if (op.getKind() != ta::Along::Sum)
    return propagate(at(source, indices), {at(adjoint, indices), indices});
  Value sums = ta::AlongOp::create(
      builder, loc, op.getType(), ta::Along::Sum,
      make(op.getType(), source, indices, mirror(adjoint)), Value());
  propagate(at(source, indices), {mirror(sums), indices});
}

} // namespace halley
