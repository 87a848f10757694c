#include "passes/vector/Tiler.h"

#include "passes/vector/Widen.h"

using namespace mlir;

namespace halley {

void Tiler::alignTo(int64_t width) {
  next = builder.min(builder.roundDown(builder.add(next, width - 1), width),
                     loop.getUpperBound());
  auto first = cast<scf::ForOp>(builder.clone(*loop));
  first.setUpperBound(next);
  carried = first.getResults();
}

void Tiler::runTiles(int64_t width) {
  Value end = builder.add(next, builder.roundDown(remaining(), width));
  Value step = builder.index(width);
  Widener widener(builder, loop, lanes, width);
  scf::ForOp tiles =
      builder.stridedLoop(next, end, step, widener.start(carried),
                          [&](Value first, ValueRange vectors) {
                            return widener.emit(first, {}, vectors);
                          });
  // The first tiles stand for the loop. What they leave is short.
  tiles->setDiscardableAttrs(loop->getDiscardableAttrDictionary());
  loop->setDiscardableAttrs(ArrayRef<NamedAttribute>());
  carried = widener.finish(carried, tiles.getResults());
  next = end;
}

Values Tiler::emitOnce(int64_t width, Value count) {
  if (width == 0)
    return carried;
  Widener widener(builder, loop, lanes, width);
  return widener.finish(carried,
                        widener.emit(next, count, widener.start(carried)));
}

/// LLVM takes a vector of any other width apart at each branch, whereas a
/// constant mask costs nothing in the registers that it covers.
void Tiler::finishExactly(int64_t count) {
  auto width =
      static_cast<int64_t>(llvm::PowerOf2Ceil(std::max<int64_t>(count, 0)));
  IRRewriter(loop).replaceOp(
      loop, emitOnce(width, count < width ? builder.index(count) : Value()));
}

Values Tiler::emitMasked(ArrayRef<int64_t> widths, Value count) {
  auto emitFirst = [&] { return emitOnce(widths.front(), count); };
  if (widths.size() == 1)
    return emitFirst();
  return builder.branch(builder.atMost(count, builder.index(widths.front())),
                        emitFirst,
                        [&] { return emitMasked(widths.drop_front(), count); });
}

void Tiler::finishMasked(ArrayRef<int64_t> widths) {
  IRRewriter(loop).replaceOp(loop, emitMasked(widths, remaining()));
}

void Tiler::finishOneByOne() {
  loop.setLowerBound(next);
  loop.getInitArgsMutable().assign(carried);
}

} // namespace halley
