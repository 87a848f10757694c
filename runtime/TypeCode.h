// A tensor's type in one word, so that one declaration of a runtime function
// serves every rank, element type, index width and format.
#pragma once

#include <array>
#include <cstdint>

namespace halley::runtime {

inline constexpr int maxRank = 8;

enum class Element : std::uint8_t { Int, Long, Float, Double };

enum class LevelKind : std::uint8_t { D, CU, CN, S, LU, LN };

/// How entries that land on the same coordinates become one.
enum class Fold : std::uint8_t { Add, Mul, Min, Max, And, Or, Any };

struct TensorType {
  Element element = Element::Double;
  bool wideIndices = false;
  int rank = 0;
  std::array<LevelKind, maxRank> kinds{};
  /// The dimension that each level stores.
  std::array<std::uint8_t, maxRank> dimensions{};

  bool operator==(const TensorType &) const = default;

  constexpr std::uint64_t encode() const {
    std::uint64_t code = 0;
    for (int level = rank - 1; level >= 0; --level)
      code = code << 6 | static_cast<unsigned>(kinds[level]) << 3 |
             dimensions[level];
    return code << 8 | static_cast<unsigned>(rank) << 4 |
           static_cast<unsigned>(wideIndices) << 2 |
           static_cast<unsigned>(element);
  }

  static constexpr TensorType decode(std::uint64_t code) {
    TensorType type{.element = static_cast<Element>(code & 3),
                    .wideIndices = (code & 4) != 0,
                    .rank = static_cast<int>(code >> 4 & 15)};
    code >>= 8;
    for (int level = 0; level < type.rank; ++level, code >>= 6) {
      type.kinds[level] = static_cast<LevelKind>(code >> 3 & 7);
      type.dimensions[level] = code & 7;
    }
    return type;
  }
};

} // namespace halley::runtime
