#include "passes/loops/Carried.h"

#include "dialects/ta/Operators.h"

using namespace mlir;

namespace halley {

Values initialValues(Frame &frame, it::ForOp loop, Traversal &traversal) {
  Values initial = frame.lookUp(loop.getInitial());
  for (unsigned n : llvm::seq(loop.getCombiners().size())) {
    ta::Operator combiner = loop.getCombiner(n);
    // compensate-sums keeps a counted loop accurate, and at its full vector
    // width.
    Type type = traversal.isCounted()
                    ? loop.getType(n)
                    : ta::totalTypeOf(combiner, loop.getType(n));
    initial.push_back(ta::emitConstant(frame, frame.getLoc(),
                                       ta::identityOf(combiner, type)));
  }
  return initial;
}

Values nextValues(Frame &frame, it::ForOp loop, ValueRange carried) {
  Values next = frame.lookUp(loop.getYield().getValues());
  for (unsigned n : llvm::seq(loop.getCombiners().size()))
    next[n] = ta::emitFold(
        frame, frame.getLoc(), loop.getCombiner(n), carried[n],
        ta::emitCast(frame, frame.getLoc(), next[n], carried[n].getType()));
  return next;
}

Values resultsOf(Frame &frame, it::ForOp loop, Traversal &traversal,
                 Values carried) {
  for (unsigned n : llvm::seq(loop.getCombiners().size())) {
    // An `or` of nothing but `true` only asks whether there was an iteration.
    if (traversal.isCounted() && loop.getCombiner(n) == ta::Operator::Or &&
        Frame::isTrue(loop.getYield().getOperand(n)))
      carried[n] = frame.less(frame.index(0), traversal.maxIterations());
    carried[n] =
        ta::emitCast(frame, frame.getLoc(), carried[n], loop.getType(n));
  }
  return carried;
}

} // namespace halley
