#include "runtime/network/Step.h"

#include "runtime/network/Blocks.h"
#include "runtime/network/Join.h"

#include <numeric>

namespace halley::runtime {
namespace {

Extents among(const Extents &extents, Set indices) {
  Extents some;
  for (const Extent &extent : extents)
    if (extent.label >= 0 && indices >> extent.label & 1)
      some.push_back(extent);
  return some;
}

Extents joined(std::initializer_list<Extents> lists) {
  Extents all;
  for (const Extents &list : lists)
    all.insert(all.end(), list.begin(), list.end());
  return all;
}

/// The indices that are sparse in neither factor, by their parts in a product
/// of matrices.
struct DenseIndices {
  DenseIndices(const Factor &a, const Factor &b, Set kept)
      : batch(among(a.dense, b.denseIndices() & kept)),
        rows(among(a.dense, ~b.denseIndices() & ~b.sparseIndices())),
        depth(among(a.dense, b.denseIndices() & ~kept)),
        columns(among(b.dense, ~a.denseIndices() & ~a.sparseIndices())) {}

  Extents batch, rows, depth, columns;
};

/// Where no coordinate of `a` picks from `b`, its entries are just more rows.
Factor multiplyDensely(Context &context, Element element, const Factor &a,
                       const Factor &b, Set kept, const Extents *last) {
  DenseIndices dense(a, b, kept);
  Factor product{a.sparse, joined({dense.batch, dense.rows, dense.columns}),
                 a.count};
  if (last)
    product.dense = among(*last, product.denseIndices());
  Extents entries{{-1, a.count}};
  product.values =
      contract(context, element, {a.values, joined({entries, a.dense})},
               {b.values, b.dense}, joined({entries, product.dense}));
  return product;
}

/// A factor's blocks, from which the other's coordinates pick a part.
struct Blocks {
  Blocks(Context &context, int bytes, const Factor &own, const Factor &other,
         const Extents &part)
      : length(volumeOf(own.dense)) {
    Extents picked = among(own.dense, other.sparseIndices());
    values = arrangeBlocks(context, own, bytes, joined({picked, part}));
    int64_t stride = length;
    for (auto [label, size] : picked)
      picks.emplace_back(other.columnOf(label)->crd,
                         stride /= std::max<int64_t>(size, 1));
  }

  template <class T> const T *at(int64_t entry, int64_t other) const {
    int64_t offset = entry * length;
    for (const auto &[crd, stride] : picks)
      offset += crd[other] * stride;
    return values.as<T>() + offset;
  }

  int64_t length;
  Buffer values;
  std::vector<std::pair<Indices, int64_t>> picks;
};

/// First counts each row's entries, and then computes them in their places.
class SparseStep {
public:
  SparseStep(Context &context, Element element, const Factor &a,
             const Factor &b, Set kept)
      : context(context), element(element), dense(a, b, kept),
        join(context, a, b, kept),
        left(context, element.bytes, a, b,
             joined({dense.batch, dense.rows, dense.depth})),
        right(context, element.bytes, b, a,
              joined({dense.batch, dense.depth, dense.columns})),
        blocks(volumeOf(dense.batch), volumeOf(dense.rows),
               volumeOf(dense.depth), volumeOf(dense.columns)),
        product{.dense = joined({dense.batch, dense.rows, dense.columns})},
        length(volumeOf(product.dense)), scratches(context.threads) {}

  Factor run() && {
    Buffer bounds = context.allocateZeros(join.rows.count + 1, sizeof(int64_t));
    starts = bounds.as<int64_t>();
    forEachRows(1, [&](Range rows, Scratch &scratch) {
      for (int64_t row = rows.begin; row < rows.end; ++row)
        starts[row + 1] = std::ssize(keysOf(row, scratch));
    });
    std::partial_sum(starts, starts + join.rows.count + 1, starts);
    product.count = starts[join.rows.count];
    product.values = context.allocate(saturatingProduct(product.count, length),
                                      element.bytes);
    for (const auto &columns : {join.rowColumns, join.keyColumns})
      for (const Column *column : columns) {
        Buffer crd = context.allocate(product.count, column->crd.bytes);
        product.sparse.push_back(
            {column->extent, crd, {{crd.data(), column->crd.bytes}}});
      }
    visitElement(element, [&]<class T>() {
      forEachRows(1 + blocks.volume, [&](Range rows, Scratch &scratch) {
        std::vector<Wrapping<SumOf<T>>> sums;
        for (int64_t row = rows.begin; row < rows.end; ++row)
          compute<Wrapping<T>>(row, scratch, sums);
      });
    });
    return std::move(product);
  }

private:
  struct alignas(128) Scratch {
    /// By key: its place in `keys`, if it is there.
    Buffer places;
    std::vector<int64_t> keys;
  };

  /// Each thread needs a place for every key, so only as many run as the pairs
  /// pay for.
  void forEachRows(double work, FunctionRef<void(Range, Scratch &)> body) {
    int64_t parts = context.partsFor(join.pairCount * work, join.rows.count);
    if (double affordable = 1 + join.pairCount / double(join.keyCount + 1);
        affordable < context.threads)
      parts = std::min(parts, int64_t(affordable));
    context.forEachPart(parts, [&](int64_t part, int thread) {
      Scratch &scratch = scratches[parts < context.threads ? part : thread];
      if (!scratch.places)
        scratch.places = context.allocateZeros(join.keyCount, sizeof(int64_t));
      body(evenShare(join.rows.count, part, parts), scratch);
    });
  }

  std::vector<int64_t> &keysOf(int64_t row, Scratch &scratch) const {
    std::vector<int64_t> &keys = scratch.keys;
    if (!join.hasPartners()) {
      keys.resize(1);
      return keys;
    }
    keys.clear();
    auto *places = scratch.places.as<int64_t>();
    join.forEachPair(row, [&](int64_t, int64_t entry) {
      int64_t key = join.keyOf(entry);
      if (places[key] < std::ssize(keys) && keys[places[key]] == key)
        return;
      places[key] = std::ssize(keys);
      keys.push_back(key);
    });
    return keys;
  }

  void writeCoordinates(int64_t row, const std::vector<int64_t> &keys) const {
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

  template <class T, class Sum>
  void compute(int64_t row, Scratch &scratch, std::vector<Sum> &sums) const {
    std::vector<int64_t> &keys = keysOf(row, scratch);
    auto *places = scratch.places.as<int64_t>();
    std::ranges::sort(keys);
    for (int64_t place = 0; int64_t key : keys)
      places[key] = place++;
    writeCoordinates(row, keys);

    sums.assign(keys.size() * length, 0);
    if (blocks.volume == 1)
      join.forEachPair(row, [&](int64_t a, int64_t b) {
        sums[places[join.keyOf(b)]] += *left.at<T>(a, b) * *right.at<T>(b, a);
      });
    else if (blocks.volume > 0)
      join.forEachPair(row, [&](int64_t a, int64_t b) {
        blocks.add(left.at<T>(a, b), right.at<T>(b, a),
                   &sums[places[join.keyOf(b)] * length]);
      });
    std::ranges::copy(sums, product.values.as<T>() + starts[row] * length);
  }

  Context &context;
  Element element;
  DenseIndices dense;
  Join join;
  Blocks left, right;
  BlockProduct blocks;
  Factor product;
  /// Of a block of the product.
  int64_t length;
  int64_t *starts = nullptr;
  std::vector<Scratch> scratches;
};

/// Whether the indices that it keeps lead, so that its rows need no sorting.
bool leadsWithKept(const Factor &factor, Set kept) {
  return !factor.sparse.empty() &&
         kept >> factor.sparse.front().extent.label & 1;
}

} // namespace

Factor multiplyFactors(Context &context, Element element, const Factor &a,
                       const Factor &b, Set kept, const Extents *last) {
  auto isPlain = [](const Factor &factor) { return factor.sparse.empty(); };
  if (!isPlain(b) &&
      (isPlain(a) || (leadsWithKept(b, kept) && !leadsWithKept(a, kept))))
    return multiplyFactors(context, element, b, a, kept, last);
  if (isPlain(b) && !(a.sparseIndices() & b.denseIndices()))
    return multiplyDensely(context, element, a, b, kept, last);
  return SparseStep(context, element, a, b, kept).run();
}

} // namespace halley::runtime
