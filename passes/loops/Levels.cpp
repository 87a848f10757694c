#include "passes/loops/Levels.h"

#include "dialects/ta/Levels.h"

using namespace mlir;

namespace halley {

static ta::LevelTraits traitsBeneath(const Cursor &cursor) {
  return ta::traitsOf(cursor.format(), cursor.depth);
}

Value Level::crd() const {
  return frame->array(parent.tensor, rt::ArrayKind::Crd, parent.depth);
}

Span Level::boundsInPos() const {
  Value pos = frame->array(parent.tensor, rt::ArrayKind::Pos, parent.depth);
  Value first = frame->mul(parent.position,
                           frame->index(traitsBeneath(parent).posStride));
  Value begin = frame->loadIndex(pos, first);
  Value end =
      frame->loadIndex(pos, parent.end ? parent.end : frame->add(first, 1));
  return {begin, frame->select(parent.present, end, begin)};
}

Span Level::positions(std::optional<Span> coordinates) const {
  Span all = traitsBeneath(parent).continuesParent
                 ? Span{parent.position, parent.end}
                 : boundsInPos();
  if (!coordinates)
    return all;
  Value begin = frame->seek(crd(), all.begin, all.end, coordinates->begin);
  return {begin, frame->seek(crd(), begin, all.end, coordinates->end)};
}

Cursor Level::child(Value position, Value end, Value present) const {
  auto orZero = [&](Value value) {
    return value ? frame->select(present, value, frame->index(0)) : value;
  };
  return {parent.tensor, parent.depth + 1, orZero(position), orZero(end),
          present};
}

Cursor Level::at(Value position, Value end, Value coordinate,
                 Value present) const {
  return child(
      position,
      isUnique() ? Value()
                 : frame->seek(crd(), position, end, frame->add(coordinate, 1)),
      present);
}

Cursor Level::absent() const {
  Value zero = frame->index(0);
  return child(zero, isUnique() ? Value() : zero, frame->truth(false));
}

Cursor Level::locate(Value coordinate, Value size) const {
  if (traitsBeneath(parent).computesPositions)
    return child(frame->add(frame->mul(parent.position, size), coordinate), {},
                 parent.present);
  Span all = positions();
  Value position = frame->seek(crd(), all.begin, all.end, coordinate);
  Value isInside = frame->less(position, all.end);
  Value found = frame->loadIndex(
      crd(), frame->select(isInside, position, frame->index(0)));
  return at(position, all.end, coordinate,
            frame->both(isInside, frame->equal(found, coordinate)));
}

Cursor Level::span(Value size, std::optional<Span> coordinates) const {
  if (!traitsBeneath(parent).computesPositions) {
    Span all = positions(coordinates);
    return child(all.begin, all.end, frame->truth(true));
  }
  Value first = frame->mul(parent.position, size);
  if (coordinates)
    return child(frame->add(first, coordinates->begin),
                 frame->add(first, coordinates->end), parent.present);
  return child(first,
               parent.end ? frame->mul(parent.end, size)
                          : frame->add(first, size),
               parent.present);
}

} // namespace halley
