#include "passes/loops/Reduction.h"

#include "dialects/ta/Operators.h"

using namespace mlir;

namespace halley {

Reduction::Reduction(Frame &frame, it::ForOp loop, ta::Operator op,
                     Iteration &iteration)
    : frame(frame), loop(loop), op(op), total(loop.getTotal().getType()) {
  // compensate-sums keeps a counted loop accurate, and at its full vector
  // width.
  if (!iteration.isCounted())
    total = ta::totalTypeOf(op, total);
  if (!ta::foldsFromIdentity(op))
    return;
  if (loop.getFound().use_empty())
    found = frame.truth(false);
  else if (iteration.isCounted() && !loop.getYield().getPresent())
    found = frame.less(frame.index(0), iteration.maxPasses());
}

Values Reduction::initial() {
  Values carried = {
      arith::ConstantOp::create(frame, ta::identityOf(op, total))};
  if (!found)
    carried.push_back(frame.truth(false));
  if (ta::traitsOf(op).givesCoordinate)
    carried.push_back(ta::emitNumber(frame, frame.getLoc(),
                                     loop.getYield().getValue().getType(), 0));
  return carried;
}

/// Strictly, so that the lowest coordinate wins a tie. The first NaN wins.
Value Reduction::isBetter(Value value, Value best) {
  if (op == ta::Operator::Argmax)
    std::swap(value, best);
  if (!isa<FloatType>(value.getType()))
    return frame.less(value, best);
  Value holder = op == ta::Operator::Argmax ? value : best;
  Value beatsOrIsNan =
      arith::CmpFOp::create(frame, arith::CmpFPredicate::ULT, value, best);
  return frame.both(
      beatsOrIsNan,
      arith::CmpFOp::create(frame, arith::CmpFPredicate::ORD, holder, holder));
}

Values Reduction::fold(Value coordinate, ValueRange carried) {
  it::YieldOp yield = loop.getYield();
  Value value = frame.lookUp(yield.getValue());
  Value present =
      yield.getPresent() ? frame.lookUp(yield.getPresent()) : frame.truth(true);
  Values next = carried;
  if (ta::foldsFromIdentity(op)) {
    next[0] = ta::emitFold(frame, frame.getLoc(), op, carried[0],
                           ta::emitCast(frame, frame.getLoc(), value, total));
  } else if (stopsAtFirst()) {
    next[0] = frame.select(present, value, carried[0]);
  } else {
    Value isFirst = frame.negate(carried[1]);
    Value wins =
        frame.both(present, frame.either(isFirst, isBetter(value, carried[2])));
    next[0] = frame.select(
        wins,
        ta::emitCast(frame, frame.getLoc(), coordinate, next[0].getType()),
        carried[0]);
    next[2] = frame.select(wins, value, carried[2]);
  }
  if (!found)
    next[1] = frame.either(carried[1], present);
  return next;
}

Values Reduction::results(ValueRange carried) {
  return {ta::emitCast(frame, frame.getLoc(), carried[0],
                       loop.getTotal().getType()),
          found ? found : carried[1]};
}

} // namespace halley
