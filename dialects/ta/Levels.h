// What each kind of level stores.
#pragma once

#include "dialects/ta/TA.h"

namespace halley::ta {

struct LevelTraits {
  /// Has every coordinate, so a position is computed and never searched for.
  bool isFull = false;
  bool hasPos = false;
  bool hasCrd = false;
  /// A level that continues the positions of this one may follow.
  bool mayRepeat = false;
  /// Has one coordinate per position of its parent.
  bool continuesParent = false;
  /// How far apart two parents' bounds lie in the pos array.
  unsigned posStride = 0;
};

constexpr LevelTraits traitsOf(LevelKind kind) {
  switch (kind) {
  case LevelKind::D:
    return {.isFull = true};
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
