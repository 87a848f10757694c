// The code that walks each kind of level.
#pragma once

#include "passes/loops/Frame.h"

namespace halley {

/// Positions, or coordinates.
struct Span {
  mlir::Value begin, end;
};

/// An it.cursor. An absent one has position 0, and so has every cursor beneath
/// it. The runtime pads each array so that this position can be loaded from.
struct Cursor {
  /// As the index tree names it.
  mlir::Value tensor;
  unsigned depth = 0;
  mlir::Value position;
  /// Set only where the cursor may have several positions.
  mlir::Value end;
  mlir::Value present;

  ta::TensorType format() const {
    return mlir::cast<ta::TensorType>(tensor.getType());
  }
};

/// The level beneath a cursor.
class Level {
public:
  Level(Frame &frame, const Cursor &parent) : frame(&frame), parent(parent) {}

  /// For a level that stores its coordinates: its crd array, and the positions
  /// beneath the parent, or those with the given coordinates.
  mlir::Value crd() const;
  Span positions(std::optional<Span> coordinates = {}) const;

  /// The cursor at `position` if `present`, with the rest of its run, which
  /// ends before `end`.
  Cursor at(mlir::Value position, mlir::Value end, mlir::Value coordinate,
            mlir::Value present) const;
  Cursor absent() const;
  Cursor locate(mlir::Value coordinate, mlir::Value size) const;
  /// A cursor on all the coordinates, or on the given ones.
  Cursor span(mlir::Value size, std::optional<Span> coordinates) const;

  bool isUnique() const { return parent.format().isUnique(parent.depth); }
  bool isLast() const { return parent.depth + 1 == parent.format().getRank(); }

private:
  Cursor child(mlir::Value position, mlir::Value end,
               mlir::Value present) const;
  Span boundsInPos() const;

  Frame *frame;
  Cursor parent;
};

} // namespace halley
