#include "runtime/network/SparseStep.h"

#include "runtime/network/Join.h"
#include "runtime/network/Layout.h"

#include <algorithm>
#include <numeric>

namespace halley::runtime {
namespace {

/// First counts each row's entries, and then computes them in their places.
class SparseStep {
public:
  SparseStep(Context &context, Element element, const Factor &a,
             const Factor &b, Set kept)
      : context(context), element(element), dense(a, b, kept),
        shape(dense.shape()), join(context, a, b, kept),
        left(context, element.bytes, a, b, dense.ofLeft()),
        right(context, element.bytes, b, a, dense.ofRight()),
        product{.dense = dense.ofProduct(nullptr)}, scratches(context.threads) {
  }

  Factor run() && {
    Buffer bounds = context.allocateZeros(join.rows.count + 1, sizeof(int64_t));
    starts = bounds.as<int64_t>();
    forEachRow(1, [&](int64_t row, Scratch &scratch) {
      findKeys(row, scratch, [](int64_t, int64_t, int64_t) {});
      starts[row + 1] = std::ssize(scratch.keys);
    });
    std::partial_sum(starts, starts + join.rows.count + 1, starts);
    product.count = starts[join.rows.count];
    product.values = context.allocate(
        saturatingProduct(product.count, volumeOf(product.dense)),
        element.bytes);
    for (const auto &columns : {join.rowColumns, join.keyColumns})
      for (const Column *column : columns)
        product.addColumn(context, *column);
    if (shape.volume() == 1)
      visitElement(element, [&]<class T>() {
        forEachRow(2, [&](int64_t row, Scratch &scratch) {
          sumNumbers<T>(row, scratch);
        });
      });
    else
      forEachRow(2 + shape.volume() / 4, [&](int64_t row, Scratch &scratch) {
        sumBlocks(row, scratch);
      });
    return std::move(product);
  }

private:
  struct alignas(128) Scratch {
    /// By key: its place in `keys`, if it is there.
    Buffer places;
    std::vector<int64_t> keys, ends;
    std::vector<Bits> sums;
    std::vector<BlockPair> pairs;
  };

  /// Each thread needs a place for every key, so only as many run as the pairs
  /// pay for.
  void forEachRow(double work, auto body) {
    int64_t parts = context.partsFor(join.pairCount * work, join.rows.count);
    if (double affordable = 1 + join.pairCount / double(join.keyCount + 1);
        affordable < context.threads)
      parts = std::min(parts, int64_t(affordable));
    context.forEachPart(parts, [&](int64_t part, int thread) {
      Scratch &scratch = scratches[parts < context.threads ? part : thread];
      if (!scratch.places)
        scratch.places = context.allocateZeros(join.keyCount, sizeof(int64_t));
      for (Range rows = evenShare(join.rows.count, part, parts); !rows.empty();
           ++rows.begin)
        body(rows.begin, scratch);
    });
  }

  /// Lists a row's keys as they come, and calls visit(place, a, b) for each
  /// pair.
  void findKeys(int64_t row, Scratch &scratch, auto visit) const {
    std::vector<int64_t> &keys = scratch.keys;
    auto *places = scratch.places.as<int64_t>();
    keys.clear();
    join.forEachPair(row, [&](int64_t a, int64_t b) {
      int64_t key = join.keyOf(b);
      if (places[key] >= std::ssize(keys) || keys[places[key]] != key) {
        places[key] = std::ssize(keys);
        keys.push_back(key);
      }
      visit(places[key], a, b);
    });
  }

  /// Sorts the keys first, but leaves their places as they were.
  void writeCoordinates(int64_t row, std::vector<int64_t> &keys) const {
    std::ranges::sort(keys);
    const Column *to = product.sparse.data();
    for (const Column *from : join.rowColumns) {
      int64_t coordinate = from->crd[join.rows.firstOf(row)];
      for (int64_t entry = starts[row]; entry < starts[row + 1]; ++entry)
        to->crd.set(entry, coordinate);
      ++to;
    }
    for (const Column *from : join.keyColumns) {
      for (int64_t entry = starts[row]; int64_t key : keys)
        to->crd.set(entry++, join.coordinateOf(*from, key));
      ++to;
    }
  }

  template <class Number> void sumNumbers(int64_t row, Scratch &scratch) const {
    using T = Wrapping<Number>;
    using Sum = Wrapping<SumOf<Number>>;
    scratch.sums.assign(
        (starts[row + 1] - starts[row]) * slotCount(sizeof(Sum)), 0);
    auto *sums = reinterpret_cast<Sum *>(scratch.sums.data());
    findKeys(row, scratch, [&](int64_t place, int64_t a, int64_t b) {
      sums[place] += Sum(left.values.as<T>()[left.at(a, b)]) *
                     right.values.as<T>()[right.at(b, a)];
    });
    writeCoordinates(row, scratch.keys);
    for (T *value = product.values.as<T>() + starts[row];
         int64_t key : scratch.keys)
      *value++ = sums[scratch.places.as<int64_t>()[key]];
  }

  /// Sorts the row's pairs by key, by counting them.
  void sumBlocks(int64_t row, Scratch &scratch) const {
    std::vector<int64_t> &ends = scratch.ends;
    auto *places = scratch.places.as<int64_t>();
    findKeys(row, scratch, [](int64_t, int64_t, int64_t) {});
    writeCoordinates(row, scratch.keys);
    for (int64_t place = 0; int64_t key : scratch.keys)
      places[key] = place++;
    ends.assign(scratch.keys.size() + 1, 0);
    join.forEachPair(
        row, [&](int64_t, int64_t b) { ++ends[places[join.keyOf(b)] + 1]; });
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    scratch.pairs.resize(ends.back());
    ends.pop_back();
    join.forEachPair(row, [&](int64_t a, int64_t b) {
      scratch.pairs[ends[places[join.keyOf(b)]]++] = {left.at(a, b),
                                                      right.at(b, a)};
    });
    sumProducts(element, shape, left.values.data(), right.values.data(),
                scratch.pairs.data(), ends,
                Words{product.values.data(), element.bytes}
                    .from(starts[row] * volumeOf(product.dense))
                    .data);
  }

  Context &context;
  Element element;
  DenseIndices dense;
  BlockShape shape;
  Join join;
  Blocks left, right;
  Factor product;
  int64_t *starts = nullptr;
  std::vector<Scratch> scratches;
};

} // namespace

Factor multiplySparse(Context &context, Element element, const Factor &a,
                      const Factor &b, Set kept) {
  return SparseStep(context, element, a, b, kept).run();
}

} // namespace halley::runtime
