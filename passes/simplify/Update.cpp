#include "passes/simplify/Update.h"

#include "passes/support/Presence.h"

using namespace mlir;

namespace halley {

using enum TermKind;
using ta::Operator;

/// Whether a term, if it is a cast, keeps every value exactly. An update leaves
/// the values that it does not reach as they are, so none may need rounding.
static bool isExact(Term conversion) {
  Type from = withoutCast(conversion)->type, to = conversion->type;
  if (isa<ComplexType>(from) && !isa<ComplexType>(to))
    return false;
  from = ta::partTypeOf(from);
  to = ta::partTypeOf(to);
  return from == to ||
         (from.getIntOrFloatBitWidth() < to.getIntOrFloatBitWidth() &&
          (isa<FloatType>(to) || !isa<FloatType>(from)));
}

/// Whether `term` has the values of a tensor that lies in memory as the result
/// does.
static bool isOldValue(Term term, const Statement &statement) {
  Term stored = withoutCast(term);
  return stored->is(Access) && stored->format == statement.format() &&
         stored->indices == statement.levels && isExact(term);
}

/// Whether the result is `old` wherever the statement writes nothing.
static bool keepsTheRestOf(Value old, const Statement &statement) {
  if (statement.into)
    return statement.into == old && statement.combiner == Operator::Second;
  return !statement.combiner &&
         statement.loops.size() == statement.levels.size();
}

/// Whether `change` is a slice or a scatter that adds no entry to a sparse
/// `old`. Any other change would walk all of `old` anyway.
static bool landsWithin(Term change, Term old) {
  SmallVector<Term> limits;
  addLimitingAccesses(change, limits);
  return change->hasMatch && llvm::is_contained(limits, old);
}

std::optional<Statement> asUpdate(Statement statement, TermPool &pool) {
  Term join = withoutCast(statement.root);
  if (!statement.format() || !join->is(Join))
    return std::nullopt;
  bool subtracts = join->op == Operator::Sub;
  if (join->isZeroFilled && !subtracts && join->op != Operator::Add)
    return std::nullopt;
  Term old = join->lhs(), change = join->rhs();
  if (!isOldValue(old, statement) && ta::foldsFromIdentity(join->op))
    std::swap(old, change);
  Value tensor = withoutCast(old)->value;
  // Beside a change at every point, writing a new tensor costs no more.
  if (!isOldValue(old, statement) || !keepsTheRestOf(tensor, statement) ||
      change->isEverywhere)
    return std::nullopt;
  if (!statement.isDense()) {
    if (!landsWithin(change, withoutCast(old)))
      return std::nullopt;
    statement.sharing = {tensor, statement.format().getNumSparseLevels()};
  }
  statement.into = tensor;
  statement.combiner = subtracts ? Operator::Add : join->op;
  statement.root =
      subtracts ? pool.product(pool.number(change->type, -1), change) : change;
  return statement;
}

} // namespace halley
