// A tensor's type in one word, so that one declaration of a runtime function
// serves every rank, element type, index width and format.
#pragma once

#include "runtime/Elements.h"

namespace halley::runtime {

inline constexpr int maxRank = 8;

enum class LevelKind : std::uint8_t { D, CU, CN, S, LU, LN };

/// How entries that land on the same coordinates become one.
enum class Fold : std::uint8_t { Add, Mul, Min, Max, And, Or, Any };

struct TensorType {
  Element element = elementOf<double>;
  bool wideIndices = false;
  int rank = 0;
  std::array<LevelKind, maxRank> kinds{};
  /// The dimension that each level stores.
  std::array<std::uint8_t, maxRank> dimensions{};

  bool operator==(const TensorType &) const = default;

  constexpr Element indexElement() const {
    return wideIndices ? elementOf<std::int64_t> : elementOf<std::int32_t>;
  }

  /// CSR or CSC.
  constexpr bool isCompressedMatrix() const {
    return rank == 2 && kinds[0] == LevelKind::D && kinds[1] == LevelKind::CU;
  }

  /// With its levels in the same order.
  constexpr TensorType asCoo() const {
    TensorType coo = *this;
    for (int level = 0; level < rank; ++level)
      coo.kinds[level] = LevelKind::S;
    coo.kinds[0] = rank == 1 ? LevelKind::CU : LevelKind::CN;
    return coo;
  }

  /// From the lowest bit: 8 for the element, 4 for the rank, 4 for the index
  /// width, and 6 for each level.
  constexpr std::uint64_t encode() const {
    std::uint64_t code = 0;
    for (int level = rank - 1; level >= 0; --level)
      code = code << 6 | static_cast<unsigned>(kinds[level]) << 3 |
             dimensions[level];
    return code << 16 | static_cast<unsigned>(wideIndices) << 12 |
           static_cast<unsigned>(rank) << 8 | element.encode();
  }

  static constexpr TensorType decode(std::uint64_t code) {
    TensorType type{.element = Element::decode(code),
                    .wideIndices = (code >> 12 & 1) != 0,
                    .rank = static_cast<int>(code >> 8 & 15)};
    code >>= 16;
    for (int level = 0; level < type.rank; ++level, code >>= 6) {
      type.kinds[level] = static_cast<LevelKind>(code >> 3 & 7);
      type.dimensions[level] = code & 7;
    }
    return type;
  }
};

} // namespace halley::runtime
