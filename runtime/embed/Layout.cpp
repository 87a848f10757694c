#include "runtime/embed/Layout.h"

#include "runtime/tensor/Level.h"

#include <cstring>
#include <limits>

namespace halley::runtime {

static constexpr std::size_t wordBytes = 8;
static_assert(sizeof(void *) == wordBytes);

/// Calls `visit` with the address of each member that the C struct has.
static void forEachWord(const TensorType &type, auto &tensor, auto visit) {
  for (int dimension = 0; dimension < type.rank; ++dimension)
    visit(&tensor.arrays.sizes[dimension]);
  for (int level = 0; level < type.rank; ++level) {
    if (hasPos(type.kinds[level]))
      visit(&tensor.arrays.pos[level].data);
    if (hasCrd(type.kinds[level]))
      visit(&tensor.arrays.crd[level].data);
  }
  visit(&tensor.arrays.values.data);
  visit(&tensor.owner);
}

static void assumeLongEnough(HalleyArray &array) {
  if (array.data)
    array.length = std::numeric_limits<int64_t>::max() / wordBytes;
}

TensorStruct TensorStruct::load(const TensorType &type, const void *address) {
  TensorStruct tensor;
  const auto *next = static_cast<const std::byte *>(address);
  forEachWord(type, tensor, [&](void *member) {
    std::memcpy(member, next, wordBytes);
    next += wordBytes;
  });
  for (int level = 0; level < type.rank; ++level) {
    assumeLongEnough(tensor.arrays.pos[level]);
    assumeLongEnough(tensor.arrays.crd[level]);
  }
  assumeLongEnough(tensor.arrays.values);
  return tensor;
}

void TensorStruct::store(const TensorType &type, void *address) const {
  auto *next = static_cast<std::byte *>(address);
  forEachWord(type, *this, [&](const void *member) {
    std::memcpy(next, member, wordBytes);
    next += wordBytes;
  });
}

bool TensorStruct::hasArraysOf(const TensorType &type,
                               const HalleyTensor &tensor) const {
  // The sizes, a pos and a crd for each level, the values and the owner.
  std::array<std::uint64_t, (3 * maxRank) + 2> mine{}, theirs{};
  store(type, mine.data());
  TensorStruct{tensor, owner}.store(type, theirs.data());
  return mine == theirs;
}

} // namespace halley::runtime
