// What each kind of level stores.
#pragma once

#include "dialects/ta/TA.h"

namespace halley::ta {

struct LevelTraits {
  /// So a position of its parent always has something beneath it.
  bool hasEveryCoordinate = false;
  /// A coordinate's position is found by arithmetic, and never searched for.
  bool computesPositions = false;
  /// Storing or walking it costs its size, however few entries there are.
  bool costsItsSize = false;
  bool hasPos = false;
  bool hasCrd = false;
  /// A level that continues the positions of this one may follow.
  bool mayRepeat = false;
  /// Has one coordinate per position of its parent.
  bool continuesParent = false;
  /// How far apart two parents' bounds lie in the pos array.
  unsigned posStride = 0;

  /// Whether a loop can take its coordinates from the level.
  constexpr bool canDrive() const { return hasCrd; }
};

constexpr LevelTraits traitsOf(LevelKind kind) {
  switch (kind) {
  case LevelKind::D:
    return {.hasEveryCoordinate = true,
            .computesPositions = true,
            .costsItsSize = true};
  case LevelKind::CU:
    return {.hasPos = true, .hasCrd = true, .posStride = 1};
  case LevelKind::CN:
    return {.hasPos = true, .hasCrd = true, .mayRepeat = true, .posStride = 1};
  case LevelKind::S:
    return {.hasCrd = true, .mayRepeat = true, .continuesParent = true};
  case LevelKind::LU:
    return {.hasPos = true, .hasCrd = true, .posStride = 2};
  case LevelKind::LN:
    return {.hasPos = true, .hasCrd = true, .mayRepeat = true, .posStride = 2};
  }
  llvm_unreachable("every kind is listed");
}

inline LevelTraits traitsOf(TensorType type, unsigned level) {
  return traitsOf(type.getLevels()[level]);
}

} // namespace halley::ta
