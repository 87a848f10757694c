// The same entries in another format, by the cheapest route that applies.
#include "runtime/assembly/Sort.h"
#include "runtime/context/Copy.h"
#include "runtime/operations/Pattern.h"
#include "runtime/operations/Permute.h"
#include "runtime/operations/Transpose.h"
#include "runtime/reuse/Reuse.h"
#include "runtime/tensor/Walk.h"

#include <algorithm>
#include <numeric>

using namespace halley::runtime;

namespace {

//===-- Entries that keep their order -------------------------------------===//

/// How many leading levels come out the same in both types. A group's arrays
/// depend on all its levels, so it counts whole or not at all.
int likeLevels(const TensorType &a, const TensorType &b) {
  int level = 0;
  while (level < a.rank && groupEnd(a, level) == groupEnd(b, level) &&
         isDense(a.kinds[level]) == isDense(b.kinds[level]) &&
         isLoose(a.kinds[level]) == isLoose(b.kinds[level]))
    level = groupEnd(a, level);
  return level;
}

/// A dense last level has no crd array to share, so one is written.
Buffer lastCoordinates(Context &context, const Tensor &source) {
  int last = source.rank() - 1;
  if (hasCrd(source.type.kinds[last]))
    return source.crdBuffer(last);
  int64_t count = source.values.length;
  Buffer buffer = context.allocate(count, indexBytes(source.type.wideIndices));
  Indices crd = source.indexWords(buffer.data());
  context.forEachRange(count, 1, [&](Range range) {
    forEachEntry(source, range, [&](const int64_t *coordinates, int64_t at) {
      crd.set(at, coordinates[last]);
    });
  });
  return buffer;
}

Fibres fibresOf(Context &context, const Tensor &source) {
  int64_t count = source.values.length;
  int64_t parts = context.partsFor(double(count), count);
  auto delimit = [&](int64_t part, int, FibreWriter &writer) {
    forEachFibre(source, evenShare(count, part, parts),
                 [&](const int64_t *prefix, int64_t, Range entries) {
                   writer.close(prefix, entries.size());
                 });
  };
  Fibres fibres = joinFibres(context, source.type, parts, count, delimit);
  fibres.crd = lastCoordinates(context, source);
  fibres.values = source.valuesBuffer();
  return fibres;
}

/// Shares the values and the last coordinates, and builds the other arrays.
TensorRef redelimit(Context &context, const Tensor &source,
                    const TensorType &type, const int64_t *sizes) {
  int shared = likeLevels(source.type, type);
  if (shared < type.rank)
    return buildFromFibres(context, {type, sizes, 0, &source, shared},
                           fibresOf(context, source));
  TensorRef target = Tensor::make(type, sizes);
  target->shareLevels(source, shared);
  target->setValues(source.valuesBuffer());
  return target;
}

//===-- Entries that move -------------------------------------------------===//

class Converter {
public:
  Converter(Context &context, const Tensor &source, const TensorType &type,
            const int64_t *from)
      : context(context), source(source), type(type), from(from),
        count(source.values.length) {
    const auto &stored = source.type.dimensions;
    for (int level = 0; level < type.rank; ++level) {
      int dimension = type.dimensions[level];
      sizes[dimension] = source.sizes[from[dimension]];
      sourceLevels[level] =
          std::ranges::find(stored, from[dimension]) - stored.begin();
      keepsOrder &= sourceLevels[level] == level;
    }
  }

  TensorRef convert() {
    if (isDense(type))
      return toDense();
    if (type.wideIndices != source.type.wideIndices)
      return sort();
    if (keepsOrder)
      return redelimit(context, source, type, sizes.data());
    return suitsCountingSort() ? transpose() : sort();
  }

  /// On a pattern that it has met before, it only moves the values.
  TensorRef convertOrRefill() {
    if (transposesBlocks())
      return transposeBlocks();
    bool sharesAll = keepsOrder && likeLevels(source.type, type) == type.rank;
    if (sharesAll || isDense(type) || isDense(source.type) || !context.reuses())
      return convert();
    Reuse reuse(context, nullptr, type, sizes.data());
    reuse.dependOnPattern(source);
    reuse.dependOn(source.type.encode());
    for (int dimension = 0; dimension < type.rank; ++dimension)
      reuse.dependOn(from[dimension]);
    auto make = [&] { return convert(); };
    auto record = [&](const Tensor &result) {
      return keepsOrder || result.entryCount() != count || count > INT32_MAX
                 ? Tape()
                 : Tape{count, origins()};
    };
    auto refill = [&](Tensor &result, const Tape &tape) {
      if (tape.rows)
        result.setValues(gatherWords(context, source.valueWords(),
                                     tape.rows.as<std::int32_t>(), count));
      else if (keepsOrder && result.entryCount() == count)
        result.setValues(source.valuesBuffer());
      return bool(result.valuesBuffer());
    };
    return reuse.result({make, record, refill});
  }

private:
  /// Whether it is a matrix to transpose, with a dense block for each entry.
  bool transposesBlocks() const {
    for (int level = 2; level < type.rank; ++level)
      if (sourceLevels[level] != level || !isDense(type.kinds[level]) ||
          !isDense(source.type.kinds[level]))
        return false;
    return type.rank > 2 && !keepsOrder && count > 0 &&
           !isDense(type.kinds[1]) && !isDense(source.type.kinds[1]);
  }

  /// Transposes the matrix of the blocks' positions, and then moves each block.
  TensorRef transposeBlocks() {
    auto matrixOf = [](const TensorType &whole) {
      return TensorType{.element = whole.indexElement(),
                        .wideIndices = whole.wideIndices,
                        .rank = 2,
                        .kinds = {whole.kinds[0], whole.kinds[1]},
                        .dimensions = {0, 1}};
    };
    std::array<int64_t, 2> shape{source.levelSize(0), source.levelSize(1)},
        swapped{1, 0};
    int64_t blocks = source.positionCount(1),
            bytes = count / blocks * type.element.bytes;
    TensorRef positions = Tensor::make(matrixOf(source.type), shape.data());
    positions->shareLevels(source, 2);
    positions->setValues(
        context.allocate(blocks, indexBytes(type.wideIndices)));
    for (int64_t block = 0; block < blocks; ++block)
      source.indexWords(positions->values.data).set(block, block);
    positions = Converter(context, *positions, matrixOf(type), swapped.data())
                    .convertOrRefill();

    TensorRef target = Tensor::make(type, sizes.data());
    target->shareLevels(*positions, 2);
    target->setValues(context.allocate(count, type.element.bytes));
    Indices origins = source.indexWords(positions->values.data);
    const char *given = source.valueWords().as<char>();
    context.forEachRange(
        blocks, double(count) / double(blocks), [&](Range range) {
          for (int64_t block = range.begin; block < range.end; ++block) {
            __builtin_prefetch(
                given +
                bytes * origins[std::min(block + gatherAhead / 8, blocks - 1)]);
            std::copy_n(given + bytes * origins[block], bytes,
                        target->valueWords().as<char>() + bytes * block);
          }
        });
    return target;
  }

  /// The source's position for each of the result's, found by converting those.
  Buffer origins() const {
    TensorType numbered = type;
    numbered.element = elementOf<std::int32_t>;
    TensorRef positions = withPatternOf(context, source, numbered.element);
    auto *first = positions->valueWords().as<std::int32_t>();
    std::iota(first, first + count, 0);
    return Converter(context, *positions, numbered, from)
        .convert()
        ->valuesBuffer();
  }

  TensorRef toDense() {
    TensorRef target = Tensor::make(type, sizes.data());
    if (keepsOrder && count == target->entryCount())
      target->setValues(source.valuesBuffer());
    else if (isDense(source.type))
      target->setValues(permute());
    else
      placeEntries(*target);
    return target;
  }

  Buffer permute() {
    Coordinates strides = source.strides();
    std::vector<Axis> axes;
    for (int level = 0; level < type.rank; ++level) {
      int dimension = source.type.dimensions[sourceLevels[level]];
      axes.push_back({source.sizes[dimension], strides[dimension]});
    }
    return permuteValues(context, source.valuesBuffer(),
                         source.type.element.bytes, axes);
  }

  void placeEntries(Tensor &target) {
    Words from = source.valueWords();
    target.setValues(filledBuffer(context, target.entryCount(), from.bytes, 0));
    Words to = target.valueWords();
    forEachMovedEntry([&](const int64_t *coordinates, int64_t at) {
      int64_t position = 0;
      for (int level = 0; level < type.rank; ++level)
        position = position * target.levelSize(level) +
                   coordinates[sourceLevels[level]];
      to.store(position, from.load(at));
    });
  }

  /// It has an array as long as each dimension, so those must not dwarf the
  /// entries.
  bool suitsCountingSort() const {
    return type.rank == 2 && std::max(sizes[0], sizes[1]) <= 4 * count;
  }

  static TensorType compressedRows(TensorType type) {
    type.kinds = {LevelKind::D, LevelKind::CU};
    return type;
  }

  TensorRef transpose() {
    TensorRef rows =
        redelimit(context, source, compressedRows(source.type), source.sizes);
    TensorRef columns = Tensor::make(compressedRows(type), sizes.data());
    transposeMatrix(context, *rows, *columns);
    return redelimit(context, *columns, type, sizes.data());
  }

  TensorRef sort() {
    std::vector<EntryChunk> chunks;
    EntryChunk &chunk = chunks.emplace_back(context, type, count);
    chunk.count = count;
    Words values = source.valueWords();
    forEachMovedEntry([&](const int64_t *coordinates, int64_t at) {
      for (int level = 0; level < type.rank; ++level)
        chunk.crd[level].set(at, coordinates[sourceLevels[level]]);
      chunk.values.store(at, values.load(at));
    });
    return buildFromEntries(context, {type, sizes.data()}, std::move(chunks),
                            Fold::Any);
  }

  template <class Visitor> void forEachMovedEntry(Visitor visit) {
    context.forEachRange(count, type.rank, [&](Range range) {
      forEachEntry(source, range, visit);
    });
  }

  Context &context;
  const Tensor &source;
  const TensorType type;
  const int64_t *from;
  const int64_t count;
  Coordinates sizes{};
  /// For each level of the result, the source's level for the same dimension.
  Coordinates sourceLevels{};
  bool keepsOrder = true;
};

} // namespace

HalleyTensor *halley_convert(HalleyContext *opaque, HalleySite site,
                             HalleyTensor *source, HalleyType type,
                             const int64_t *from) {
  Context &context = Context::enter(opaque, site);
  return context.adopt(
      Converter(context, Tensor::of(source), TensorType::decode(type), from)
          .convertOrRefill());
}

HalleyTensor *halley_shift(HalleyContext *opaque, HalleySite site,
                           HalleyTensor *handle, int64_t level,
                           int64_t distance, int64_t size) {
  Context &context = Context::enter(opaque, site);
  const Tensor &source = Tensor::of(handle);
  TensorRef result = source.resized(int(level), size);
  Indices from = source.level(level).crd;
  result->setCrd(level, context.allocate(source.crd[level].length, from.bytes));
  visitIndex(from.bytes, [&]<class Index>() {
    context.forEachRange(source.crd[level].length, 1, [&](Range range) {
      std::transform(from.as<Index>() + range.begin,
                     from.as<Index>() + range.end,
                     result->level(level).crd.as<Index>() + range.begin,
                     [=](Index coordinate) { return coordinate + distance; });
    });
  });
  return context.adopt(std::move(result));
}
