#include "passes/tree/Reductions.h"

#include "passes/support/IndexBuilder.h"
#include "passes/tree/Entries.h"

using namespace mlir;

namespace halley {

it::ForOp createReducingLoop(OpBuilder &builder, Location loc, Term reduce,
                             Index index, Value domain) {
  if (ta::foldsFromIdentity(reduce->op))
    return it::ForOp::create(builder, loc, sizeOf(index), domain, nameOf(index),
                             TypeRange{reduce->type, builder.getI1Type()},
                             ValueRange(),
                             ArrayRef{reduce->op, ta::Operator::Or});
  Values initial = {
      ta::emitConstant(builder, loc, ta::identityOf(reduce->op, reduce->type)),
      ta::emitConstant(builder, loc, builder.getBoolAttr(false))};
  // An ARG reduction also carries the best value so far.
  bool givesCoordinate = ta::traitsOf(reduce->op).givesCoordinate;
  if (givesCoordinate)
    initial.push_back(ta::emitNumber(builder, loc, reduce->operand()->type, 0));
  auto loop =
      it::ForOp::create(builder, loc, sizeOf(index), domain, nameOf(index),
                        TypeRange(ValueRange(initial)), initial);
  if (!givesCoordinate)
    loop.setUntil(1);
  return loop;
}

/// Strictly, so that the lowest coordinate wins a tie. The first NaN wins.
static Value isBetter(IndexBuilder &builder, ta::Operator op, Value value,
                      Value best) {
  auto [lower, higher] = op == ta::Operator::Argmax ? std::pair(best, value)
                                                    : std::pair(value, best);
  if (!isa<FloatType>(value.getType()))
    return builder.less(lower, higher);
  Value beatsOrIsNan =
      arith::CmpFOp::create(builder, arith::CmpFPredicate::ULT, lower, higher);
  return builder.both(
      beatsOrIsNan,
      arith::CmpFOp::create(builder, arith::CmpFPredicate::ORD, best, best));
}

void yieldEntry(OpBuilder &builder, it::ForOp loop, ta::Operator op,
                const Entry &entry) {
  IndexBuilder b(loop.getLoc(), builder);
  Value present = entry.present ? entry.present : b.truth(true);
  if (!ta::traitsOf(op).givesCoordinate) {
    Value value =
        valueOr(b, b.getLoc(), entry, ta::identityOf(op, loop.getType(0)));
    it::YieldOp::create(b, ValueRange{value, present});
    return;
  }
  Value at = loop.getCarried()[0], found = loop.getCarried()[1],
        best = loop.getCarried()[2];
  Value isFirst = b.negate(found);
  Value wins =
      b.both(present, b.either(isFirst, isBetter(b, op, entry.value, best)));
  Value here = ta::emitCast(b, b.getLoc(), loop.getCoordinate(), at.getType());
  it::YieldOp::create(b, ValueRange{b.select(wins, here, at),
                                    b.either(found, present),
                                    b.select(wins, entry.value, best)});
}

} // namespace halley
