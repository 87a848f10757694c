#include "passes/simplify/RankedBackground.h"

using namespace mlir;

namespace halley {

using ta::Operator;

Term RankedBackground::store(Term term) {
  return storeTerm(builder, term, label, user, pool);
}

Term RankedBackground::ascendingRanks(Term term, ArrayRef<Index> levels,
                                      ta::LevelKind kind) {
  ta::TensorType format = user.temporaryType(
      term->type, SmallVector<ta::LevelKind>(levels.size(), kind));
  Value stored = emitStatement(
      builder, Statement::storing(term, levels, format, user.loc, label));
  return pool.access(
      label,
      ta::AlongOp::create(builder, user.loc,
                          ta::AlongOp::typeFor(ta::Along::Rank, format),
                          ta::Along::Rank, stored, Value()),
      levels);
}

RankedBackground::RankedBackground(OpBuilder &builder, const Statement &user,
                                   TermPool &pool, Operator extreme,
                                   Index index, const Background &background)
    : builder(builder), user(user), pool(pool), index(index),
      label(builder.getStringAttr(user.label.getValue() + "#rank")) {
  auto [value, support] = background;
  Type whole = builder.getI64Type(), type = value->type;
  auto count = [&](Operator comparison, Term a, Term b) {
    return pool.orZero(
        pool.reduce(Operator::Add, index, pool.meet(comparison, a, b, whole)));
  };

  // -1 - x reverses integers without wrapping.
  Term key = extreme == Operator::Min
                 ? value
                 : pool.meet(Operator::Sub,
                             pool.number(type, isa<FloatType>(type) ? 0 : -1),
                             value, type);
  rank = ascendingRanks(key, index, ta::LevelKind::D);
  // The NaNs are ranked last, so turn them round to the front.
  if (isa<FloatType>(type)) {
    Term nans = store(count(Operator::Ne, key, key));
    Term size =
        pool.scalar(ta::emitCast(builder, user.loc, sizeOf(index), whole));
    rank = pool.meet(Operator::Rem, pool.meet(Operator::Add, rank, nans, whole),
                     size, whole);
  }
  rank = store(rank);

  SmallVector<Index> levels(support->free.getArrayRef());
  llvm::erase(levels, index);
  levels.push_back(index);
  Term inRow =
      ascendingRanks(pool.filtered(rank, support), levels, ta::LevelKind::CU);
  lacking = store(count(Operator::Eq, inRow, rank));
}

Term RankedBackground::atBest(Term term) {
  Index place = pool.newIndex(sizeOf(index), nameOf(index));
  Term sorted = store(pool.reduce(
      Operator::Any, index, pool.filtered(term, pool.match(place, rank))));
  return pool.reduce(Operator::Any, place,
                     pool.filtered(sorted, pool.match(place, lacking)));
}

} // namespace halley
