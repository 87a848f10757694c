#include "runtime/network/Step.h"

#include "runtime/context/Copy.h"
#include "runtime/network/Groups.h"
#include "runtime/network/Layout.h"
#include "runtime/network/SparseStep.h"

namespace halley::runtime {
namespace {

/// The product of any factor and a dense one.
class StepByDense {
public:
  StepByDense(Context &context, Element element, const Factor &a,
              const Factor &b, Set kept, const Extents *last)
      : context(context), element(element), a(a), b(b), kept(kept), last(last),
        dense(a, b, kept), entries{{-1, a.count}} {}

  Factor run() const {
    // Where no coordinate picks from `b`, the entries are just more rows.
    if (!(a.sparseIndices() & b.denseIndices())) {
      Extents extents = dense.ofProduct(last);
      return {a.sparse, extents, a.count,
              contract(context, element, {a.values, joined({entries, a.dense})},
                       {b.values, b.dense}, joined({entries, extents}))};
    }
    // Unless the blocks are tiny, BLAS repays a copy of one side.
    constexpr int64_t leastRows = 4;
    if (a.sparseIndices() & kept || volumeOf(dense.rows) < leastRows)
      return byRows();
    Extents extents = dense.ofProduct(last);
    return {.dense = extents, .values = byGathering(extents)};
  }

private:
  /// Lays the parts of `b` that the entries pick side by side.
  Buffer byGathering(const Extents &result) const {
    Extents part = among(b.dense, ~a.sparseIndices());
    Blocks blocks(context, element.bytes, b, a, part);
    int64_t length = volumeOf(part);
    Buffer gathered =
        context.allocate(saturatingProduct(a.count, length), element.bytes);
    context.forEachRange(a.count, double(length), [&](Range range) {
      for (int64_t entry = range.begin; entry < range.end; ++entry)
        copyWords(Words{gathered.data(), element.bytes}.from(entry * length),
                  Words{blocks.values.data(), element.bytes}.from(
                      blocks.at(0, entry)),
                  length);
    });
    return contract(context, element, {a.values, joined({entries, a.dense})},
                    {gathered, joined({entries, part})}, result);
  }

  /// A row is the entries of `a` that add to one entry of the product.
  Factor byRows() const {
    std::vector<const Column *> columns = a.columnsIn(kept);
    Groups rows(context, a, columns);
    Factor product{.dense = dense.ofProduct(nullptr), .count = rows.count};
    for (const Column *from : columns) {
      Indices crd = product.addColumn(context, *from);
      for (int64_t row = 0; row < rows.count; ++row)
        crd.set(row, from->crd[rows.firstOf(row)]);
    }
    int64_t length = volumeOf(product.dense);
    product.values =
        context.allocate(saturatingProduct(rows.count, length), element.bytes);

    Blocks left(context, element.bytes, a, b, dense.ofLeft());
    Blocks right(context, element.bytes, b, a, dense.ofRight());
    BlockShape shape = dense.shape();
    double work =
        (2 + shape.volume() / 4) * double(a.count) / double(rows.count);
    context.forEachRange(rows.count, work, [&](Range rest) {
      constexpr int64_t pairsInCache = 1024;
      std::vector<int64_t> ends;
      std::vector<BlockPair> pairs;
      for (; !rest.empty(); rest.begin += std::ssize(ends)) {
        int64_t first = rows[rest.begin].begin;
        ends.clear();
        do
          ends.push_back(rows[rest.begin + std::ssize(ends)].end - first);
        while (std::ssize(ends) < rest.size() && ends.back() < pairsInCache);
        pairs.resize(ends.back());
        findPairs(rows, first, left, right, pairs);
        sumProducts(element, shape, left.values.data(), right.values.data(),
                    pairs.data(), ends,
                    Words{product.values.data(), element.bytes}
                        .from(rest.begin * length)
                        .data);
      }
    });
    return product;
  }

  /// A column at a time, which keeps the loops tight.
  static void findPairs(const Groups &rows, int64_t first, const Blocks &left,
                        const Blocks &right, std::span<BlockPair> pairs) {
    for (int64_t place = first, length = left.length; BlockPair &pair : pairs)
      pair = {rows.entryAt(place++) * length, 0};
    for (auto [crd, stride] : right.picks)
      visitIndex(crd.bytes, [&]<class Index>() {
        for (int64_t place = first; BlockPair &pair : pairs)
          pair.b += crd.as<Index>()[rows.entryAt(place++)] * stride;
      });
  }

  Context &context;
  Element element;
  const Factor &a, &b;
  Set kept;
  const Extents *last;
  DenseIndices dense;
  /// Stands for the entries of `a`, as a dense index.
  Extents entries;
};

/// Whether the indices that it keeps lead, so that its rows need no sorting.
bool leadsWithKept(const Factor &factor, Set kept) {
  return kept >> factor.sparse.front().extent.label & 1;
}

} // namespace

Factor multiplyFactors(Context &context, Element element, const Factor &a,
                       const Factor &b, Set kept, const Extents *last) {
  if (b.sparse.empty())
    return StepByDense(context, element, a, b, kept, last).run();
  if (a.sparse.empty() || (leadsWithKept(b, kept) && !leadsWithKept(a, kept)))
    return multiplyFactors(context, element, b, a, kept, last);
  return multiplySparse(context, element, a, b, kept);
}

} // namespace halley::runtime
