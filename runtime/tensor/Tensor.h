#pragma once

#include "runtime/memory/Buffer.h"
#include "runtime/tensor/Level.h"

#include <array>
#include <memory>
#include <optional>
#include <vector>

namespace halley::runtime {

class Tensor;

struct ReleaseTensor {
  void operator()(const Tensor *tensor) const;
};

/// One counted reference.
using TensorRef = std::unique_ptr<Tensor, ReleaseTensor>;

/// One number for each level, or for each dimension.
using Coordinates = std::array<int64_t, maxRank>;

/// One of a tensor's arrays, and how many of its items are in use.
using UsedBuffer = std::pair<const Buffer &, int64_t>;

/// Faults if the indices of a sparse tensor of this type cannot hold `number`,
/// which is `what`: "a size", "a coordinate" or "an entry count".
void checkIndexWidth(const TensorType &type, int64_t number, const char *what);

/// How to assemble any range of a deferred tensor's first level.
struct Recipe {
  HalleyLaunch launch;
  Bits fill;
  Fold fold;
  /// If set, it counts the entries that are made.
  std::shared_ptr<std::atomic<int64_t>> tally;
};

/// Its arrays are set level by level, pos before crd, and then the values,
/// because the used length of each follows from those before it.
class Tensor : public HalleyTensor {
public:
  /// A tensor with no arrays yet. Faults if its type cannot have these sizes,
  /// which are by dimension.
  static TensorRef make(const TensorType &type, const int64_t *sizes);

  static Tensor &of(HalleyTensor *tensor) {
    return *static_cast<Tensor *>(tensor);
  }
  static const Tensor &of(const HalleyTensor *tensor) {
    return *static_cast<const Tensor *>(tensor);
  }

  TensorRef share() const;
  /// Another tensor with the same arrays.
  TensorRef shallowCopy() const { return resized(0, levelSize(0)); }
  /// Likewise, with another size for a level that stores its coordinates.
  TensorRef resized(int level, int64_t size) const;
  bool isShared() const { return references.load() > 1; }
  /// Whether its arrays do not yet describe it: it is deferred, or unsettled.
  bool isIncomplete() const { return recipe || firstUnsettled != INT64_MAX; }

  int rank() const { return type.rank; }
  int64_t levelSize(int level) const { return sizes[type.dimensions[level]]; }
  Indices indexWords(void *data) const {
    return {data, indexBytes(type.wideIndices)};
  }
  Level level(int level) const {
    return {type.kinds[level], levelSize(level), indexWords(pos[level].data),
            indexWords(crd[level].data)};
  }
  Words valueWords() const { return {values.data, type.element.bytes}; }

  /// How many positions level `last` has, which is the used length of its crd
  /// array. Needs the arrays above the level, and its own pos array.
  int64_t positionCount(int last) const;
  /// Needs the arrays above the level.
  int64_t parentCount(int level) const {
    return level == 0 ? 1 : positionCount(level - 1);
  }
  int64_t posLength(int level) const {
    return this->level(level).posLength(parentCount(level));
  }
  /// The used length of the values.
  int64_t entryCount() const { return positionCount(rank() - 1); }

  /// How many entries lie beneath level `from`'s positions before `position`.
  int64_t entriesBefore(int from, int64_t position) const;

  /// How far apart a dense tensor's values lie, by dimension. Dimensions past
  /// its rank have 1, so a vector can be read as a row or as a column.
  Coordinates strides() const;
  /// Each level's pos and crd where it has them.
  std::vector<UsedBuffer> indexArrays() const;
  /// What all its arrays have in use.
  int64_t bytes() const;

  /// Given a `length`, these read no array.
  void setPos(int level, Buffer buffer, std::optional<int64_t> length = {});
  void setCrd(int level, Buffer buffer, std::optional<int64_t> length = {});
  void setValues(Buffer buffer, std::optional<int64_t> length = {});
  /// Takes the arrays of `source`'s first `count` levels.
  void shareLevels(const Tensor &source, int count);

  /// The first level that is not dense. An entry at the end of it moves the
  /// bounds of all later parents, however many there are, so that is put off.
  int lazyLevel() const;
  /// Adds a position at the end of that level, beneath `parent`. No later
  /// parent may have any, and the pos array must be writable.
  void appendLazily(int64_t parent);
  /// Brings that pos array up to date for the parents before `end`.
  void settle(int64_t end = INT64_MAX);
  /// By level. The tensor must have an entry, but need not be settled.
  Coordinates lastEntry() const;

  const Buffer &posBuffer(int level) const { return posBuffers[level]; }
  const Buffer &crdBuffer(int level) const { return crdBuffers[level]; }
  const Buffer &valuesBuffer() const { return valueBuffer; }

  const TensorType type;
  /// Set if this is only a stand-in, with no entries.
  std::unique_ptr<const Recipe> recipe;
  /// Set if this is one rank's block: the size of the whole's first level.
  std::optional<int64_t> wholeSize;

private:
  friend ReleaseTensor;
  explicit Tensor(const TensorType &type) : HalleyTensor{}, type(type) {
    tensorReferences = &references;
  }
  void markSettled(int64_t parents);

  mutable std::atomic<int64_t> references = 1;
  /// The lazy level's pos array is up to date for this many parents, and in its
  /// last slot. All the slots in between should equal that one.
  int64_t settledParents = INT64_MAX;
  std::array<Buffer, maxRank> posBuffers, crdBuffers;
  Buffer valueBuffer;
};

} // namespace halley::runtime
