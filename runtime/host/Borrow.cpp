#include "runtime/host/Borrow.h"

#include "runtime/context/Copy.h"

namespace halley::runtime {
namespace {

struct BorrowedStorage : Buffer::Storage {
  std::shared_ptr<const void> owner;
  /// Stands in for an array too short for the two loads that Abi.h allows.
  std::array<Bits, 2> padded{};
};

Buffer borrow(const std::string &name, HalleyArray array, int64_t used,
              int itemBytes, const std::shared_ptr<const void> &owner) {
  if (used < 0)
    throw Fault{"the length of " + name + " would be negative"};
  if (array.length < used)
    throw Fault{name + " has " + std::to_string(array.length) +
                " elements but needs " + std::to_string(used)};
  auto *storage = new BorrowedStorage;
  storage->isBorrowed = true;
  storage->owner = owner;
  storage->capacity = used * itemBytes;
  storage->data = used < 2 ? storage->padded.data() : array.data;
  if (used < 2)
    copyWords({storage->data, itemBytes}, {array.data, itemBytes}, used);
  return Buffer(storage);
}

} // namespace

TensorRef borrowTensor(const TensorType &type, const HalleyTensor &arrays,
                       const std::shared_ptr<const void> &owner) {
  TensorRef tensor = Tensor::make(type, arrays.sizes);
  int bytes = indexBytes(type.wideIndices);
  for (int level = 0; level < type.rank; ++level) {
    std::string number = std::to_string(level);
    if (hasPos(type.kinds[level]))
      tensor->setPos(level, borrow("pos" + number, arrays.pos[level],
                                   tensor->posLength(level), bytes, owner));
    if (hasCrd(type.kinds[level]))
      tensor->setCrd(level, borrow("crd" + number, arrays.crd[level],
                                   tensor->positionCount(level), bytes, owner));
  }
  tensor->setValues(borrow("values", arrays.values, tensor->entryCount(),
                           type.element.bytes, owner));
  return tensor;
}

} // namespace halley::runtime
