#include "passes/simplify/RankedBackground.h"

using namespace mlir;

namespace halley {

using ta::Operator;

Term bestOutsideSupport(OpBuilder &builder, const Statement &user,
                        TermPool &pool, Operator op, Index index,
                        const Background &background) {
  auto [value, support] = background;
  Type whole = builder.getI64Type(), type = value->type;
  StringAttr label = builder.getStringAttr(user.label.getValue() + "#rank");
  auto ascendingRanks = [&](Term term, ArrayRef<Index> levels,
                            ta::LevelKind kind) {
    ta::TensorType format = user.temporaryType(
        term->type, SmallVector<ta::LevelKind>(levels.size(), kind));
    Value stored =
        emitStatement(builder, {.loc = user.loc,
                                .label = label,
                                .type = format,
                                .fill = ta::numberAttr(term->type, 0),
                                .loops = SmallVector<Index>(levels),
                                .levels = SmallVector<Index>(levels),
                                .root = term});
    return pool.access(
        label,
        ta::AlongOp::create(builder, user.loc,
                            ta::AlongOp::typeFor(ta::Along::Rank, format),
                            ta::Along::Rank, stored, Value()),
        levels);
  };

  // The best must be the largest, as a NaN is. -1 - x reverses integers without
  // wrapping.
  Term key = op == Operator::Max
                 ? value
                 : pool.meet(Operator::Sub,
                             pool.number(type, isa<FloatType>(type) ? 0 : -1),
                             value, type);
  Term size =
      pool.scalar(ta::emitCast(builder, user.loc, sizeOf(index), whole));
  Term rank = storeTerm(
      builder,
      pool.meet(Operator::Sub,
                pool.meet(Operator::Sub, size, pool.number(whole, 1), whole),
                ascendingRanks(key, index, ta::LevelKind::D), whole),
      label, user, pool);

  SmallVector<Index> levels(support->free.getArrayRef());
  llvm::erase(levels, index);
  levels.push_back(index);
  Term inRow =
      ascendingRanks(pool.filtered(rank, support), levels, ta::LevelKind::CU);
  Term leading = pool.reduce(Operator::Add, index,
                             pool.meet(Operator::Eq, inRow, rank, whole));
  Term lacking = storeTerm(builder, pool.full(leading, pool.number(whole, 0)),
                           label, user, pool);

  // Sorting needs a second index of this size, and the statement of the ranks
  // has one.
  Index place = rank->value.getDefiningOp()->getRegion(0).getArgument(0);
  Term sorted =
      storeTerm(builder,
                pool.reduce(Operator::Any, index,
                            pool.filtered(value, pool.match(place, rank))),
                label, user, pool);
  return pool.reduce(Operator::Any, place,
                     pool.filtered(sorted, pool.match(place, lacking)));
}

} // namespace halley
