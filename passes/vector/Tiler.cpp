#include "passes/vector/Tiler.h"

using namespace mlir;

namespace halley {

void Tiler::alignTo(int64_t width) {
  next = builder.min(builder.roundDown(builder.add(next, width - 1), width),
                     loop.getUpperBound());
  auto first = cast<scf::ForOp>(builder.clone(*loop));
  first.setUpperBound(next);
  carried = first.getResults();
}

Values Tiler::emitTiles(Widener &widener, int64_t width, Value available) {
  Value end = builder.add(next, builder.roundDown(available, width));
  Value step = builder.index(width);
  scf::ForOp tiles =
      builder.stridedLoop(next, end, step, widener.start(carried),
                          [&](Value first, ValueRange vectors) {
                            return widener.emit(first, {}, vectors);
                          });
  // The first tiles stand for the loop. What they leave is short.
  tiles->setDiscardableAttrs(loop->getDiscardableAttrDictionary());
  loop->setDiscardableAttrs(ArrayRef<NamedAttribute>());
  next = end;
  return tiles.getResults();
}

void Tiler::runTiles(int64_t width) {
  Widener widener(builder, loop, lanes, width);
  carried = widener.finish(carried, emitTiles(widener, width, remaining()));
}

void Tiler::finishInTiles(int64_t width) {
  Value begin = next, end = loop.getUpperBound();
  auto inTiles = [&] {
    Widener widener(builder, loop, lanes, width);
    Values vectors = emitTiles(widener, width, builder.add(remaining(), -1));
    Value last = builder.add(end, -width);
    return widener.finish(carried, widener.emitOverlapping(
                                       last, builder.sub(next, last), vectors));
  };
  auto oneByOne = [&] {
    auto copy = cast<scf::ForOp>(builder.clone(*loop));
    copy.setLowerBound(begin);
    copy.getInitArgsMutable().assign(carried);
    return Values(copy.getResults());
  };
  IRRewriter(loop).replaceOp(
      loop, builder.branch(builder.atMost(builder.index(width), remaining()),
                           inTiles, oneByOne));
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
