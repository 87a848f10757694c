// The order of values, and the largest entries of a fibre.
#pragma once

#include "runtime/assembly/Fibres.h"

#include <cmath>
#include <vector>

namespace halley::runtime {

/// Orders as the values do, with every NaN last and the two zeros equal.
template <class T> std::uint64_t sortKeyOf(T value) {
  constexpr std::uint64_t sign = std::uint64_t{1} << 63;
  if constexpr (std::is_integral_v<T>) {
    return std::uint64_t(int64_t{value}) ^ sign;
  } else {
    auto bits = std::bit_cast<std::uint64_t>(double{value} + 0.0);
    return std::isnan(value) ? ~std::uint64_t{0}
           : bits & sign     ? ~bits
                             : bits | sign;
  }
}

/// Keeps the largest entries of one fibre after another.
class Largest {
public:
  Largest(Element element, int64_t most) : element(element), most(most) {}

  /// Moves them to the front of the writer's room, which has `count` entries,
  /// and counts them. They keep their order, and of equal values the earliest
  /// stay.
  int64_t keep(const FibreWriter &writer, int64_t count) {
    return count <= most ? count
                         : choose(writer.crdRoom(), writer.valueRoom(), count);
  }

private:
  int64_t choose(Indices crd, Words words, int64_t count);

  Element element;
  int64_t most;
  /// The keys of the largest so far, with the least of them on top.
  std::vector<std::uint64_t> heap;
};

} // namespace halley::runtime
