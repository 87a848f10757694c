#include "passes/plan/Memory.h"

#include "llvm/ADT/SetOperations.h"

using namespace mlir;

namespace halley {

using ta::Operator;

/// Any temporary may have this many values, or so many times the operands'.
static constexpr double smallVolume = 1 << 22, timesTheOperands = 4;

static bool isWholeProduct(Term access, const Statement &nest) {
  if (!access->format.isDense() || access->indices.size() < 2 ||
      !access->temporary->source->hasReduction ||
      (nest.isDense() && nest.levels.size() >= access->indices.size()))
    return false;
  double volume = 1;
  for (Index index : access->indices)
    volume *= static_cast<double>(knownSizeOf(index).value_or(INT64_MAX));
  // Another index would read it many times, and a dense operand may be as
  // large.
  auto allows = [&](Term other) {
    return llvm::set_is_subset(other->free, access->free) &&
           (other->temporary || !other->isEverywhere ||
            !haveSameIndices(other, access));
  };
  return volume > smallVolume && llvm::all_of(accessesIn(nest.root), allows);
}

Term findWholeProduct(const Statement &nest) {
  for (Term access : accessesIn(nest.root))
    if (const Temporary *temporary = access->temporary)
      if (Term found = isWholeProduct(access, nest)
                           ? access
                           : findWholeProduct(temporary->plan.statement))
        return found;
  return nullptr;
}

Value emitIsTooLarge(OpBuilder &builder, Term product,
                     const Statement &statement) {
  Location loc = statement.loc;
  Type real = builder.getF64Type();
  auto number = [&](double n) { return ta::emitNumber(builder, loc, real, n); };
  auto apply = [&](Operator op, Value a, Value b) {
    return ta::emitBinary(builder, loc, op, a,
                          ta::emitCast(builder, loc, b, real), real);
  };
  Value volume = number(1), operands = number(0);
  for (Index index : product->indices)
    volume = apply(Operator::Mul, volume, sizeOf(index));
  for (Term access : accessesIn(statement.root))
    operands = apply(Operator::Add, operands,
                     ta::NnzOp::create(builder, loc, access->value));
  operands = apply(Operator::Mul, operands, number(timesTheOperands));
  return arith::CmpFOp::create(
      builder, loc, arith::CmpFPredicate::OGT, volume,
      apply(Operator::Max, operands, number(smallVolume)));
}

} // namespace halley
