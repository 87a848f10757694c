// What each kind of level stores, and how it numbers its positions.
#pragma once

#include "runtime/support/Words.h"

namespace halley::runtime {

constexpr bool isDense(LevelKind kind) { return kind == LevelKind::D; }
constexpr bool isSingleton(LevelKind kind) { return kind == LevelKind::S; }
constexpr bool isLoose(LevelKind kind) {
  return kind == LevelKind::LU || kind == LevelKind::LN;
}
constexpr bool hasCrd(LevelKind kind) { return !isDense(kind); }
constexpr bool hasPos(LevelKind kind) {
  return hasCrd(kind) && !isSingleton(kind);
}

inline bool isDense(const TensorType &type) {
  for (int level = 0; level < type.rank; ++level)
    if (!isDense(type.kinds[level]))
      return false;
  return true;
}

/// A level and the singleton levels after it are a group: they have the same
/// positions, one for each distinct tuple of their coordinates.
inline int groupEnd(const TensorType &type, int level) {
  do
    ++level;
  while (level < type.rank && isSingleton(type.kinds[level]));
  return level;
}

/// A view of one level of a stored tensor, which has no gaps. A parent is a
/// position of the level above; the first level has the one parent 0.
struct Level {
  LevelKind kind;
  int64_t size;
  Indices pos, crd;

  int64_t posLength(int64_t parents) const {
    if (!hasPos(kind))
      return 0;
    return isLoose(kind) ? 2 * parents : parents + 1;
  }

  /// How many positions lie beneath the parents before `parent`, which may be
  /// one past the last.
  int64_t firstChild(int64_t parent) const {
    if (!hasPos(kind))
      return isDense(kind) ? parent * size : parent;
    if (!isLoose(kind))
      return pos[parent];
    return parent == 0 ? 0 : pos[2 * parent - 1];
  }

  /// Records firstChild(parent) in the pos array of a level with `parents`.
  void setFirstChild(int64_t parent, int64_t parents, int64_t position) const {
    if (!isLoose(kind))
      return pos.set(parent, position);
    if (parent > 0)
      pos.set(2 * parent - 1, position);
    if (parent < parents)
      pos.set(2 * parent, position);
  }

  /// Where the pos array starts to describe `parent`, and to describe its end.
  int64_t beginSlot(int64_t parent) const {
    return posLength(parent) - posLength(0);
  }
  int64_t endSlot(int64_t parent) const { return posLength(parent + 1) - 1; }

  /// The parent of `position`, which is one of `parents`.
  int64_t parentOf(int64_t position, Range parents) const {
    if (!hasPos(kind))
      return isDense(kind) ? position / size : position;
    return partitionPoint(parents, [&](int64_t parent) {
      return firstChild(parent + 1) <= position;
    });
  }

  Range children(int64_t parent) const {
    return {firstChild(parent), firstChild(parent + 1)};
  }

  int64_t coordinate(int64_t parent, int64_t position) const {
    return isDense(kind) ? position - parent * size : crd[position];
  }
};

} // namespace halley::runtime
