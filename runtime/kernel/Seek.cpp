// Searching a fibre's coordinates.
#include "runtime/Abi.h"

#include <algorithm>

namespace halley::runtime {

/// Few enough to count without a branch that could be mispredicted.
static constexpr std::int64_t window = 16;

template <typename Coordinate>
static std::int64_t seek(const Coordinate *crd, std::int64_t begin,
                         std::int64_t end, std::int64_t target) {
  std::int64_t step = window;
  for (; step < end - begin && crd[begin + step - 1] < target; step *= 2)
    begin += step;
  std::int64_t length = std::min(step, end - begin);
  if (length == window) {
    int behind = 0;
    for (std::int64_t offset = 0; offset < window; ++offset)
      behind += crd[begin + offset] <= static_cast<Coordinate>(target - 1);
    return begin + behind;
  }
  for (; length > 1; length -= length / 2)
    begin += crd[begin + length / 2 - 1] < target ? length / 2 : 0;
  return begin + (length == 1 && crd[begin] < target);
}

} // namespace halley::runtime

std::int64_t halley_seek32(const std::int32_t *crd, std::int64_t begin,
                           std::int64_t end, std::int64_t target) {
  return halley::runtime::seek(crd, begin, end, target);
}

std::int64_t halley_seek64(const std::int64_t *crd, std::int64_t begin,
                           std::int64_t end, std::int64_t target) {
  return halley::runtime::seek(crd, begin, end, target);
}
