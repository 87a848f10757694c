#include "runtime/operations/Multiply.h"

#include "runtime/support/Fold.h"

#include <algorithm>

namespace halley::runtime {
namespace {

/// BLAS does about this many multiply-adds in the time of one plain iteration.
constexpr double blasSpeedup = 8;

double volumeOf(const Product &product) {
  return double(product.c.rows) * double(product.c.columns) *
         double(product.a.columns);
}

/// A longer sum of floats is halved, again and again, which makes it a pairwise
/// one. BLAS adds in blocks of a few hundred terms, except that OpenBLAS's
/// AVX-512 kernels add all the terms of a small product in one run.
int64_t maxFloatDepth(const Product &product) {
  constexpr double smallVolume = 1e6;
  return volumeOf(product) <= smallVolume ? 256 : 8192;
}

template <class T> void multiplyPlainly(const Product &product) {
  auto at = [](const Matrix &matrix, int64_t row, int64_t column) -> auto & {
    return matrix.values.as<Wrapping<T>>()[row * matrix.rowStride +
                                           column * matrix.columnStride];
  };
  const auto &[a, b, c] = product;
  // Along whole rows where that loses no accuracy, so that the loop vectorises.
  bool addsRows = std::is_same_v<T, SumOf<T>> && c.columns >= 8 &&
                  b.columnStride == 1 && c.columnStride == 1;
  for (int64_t row = 0; addsRows && row < c.rows; ++row) {
    auto *sums = &at(c, row, 0);
    std::fill_n(sums, c.columns, 0);
    for (int64_t inner = 0; inner < a.columns; ++inner)
      std::transform(sums, sums + c.columns, &at(b, inner, 0), sums,
                     [scale = at(a, row, inner)](auto sum, auto term) {
                       return sum + scale * term;
                     });
  }
  for (int64_t row = 0; !addsRows && row < c.rows; ++row)
    for (int64_t column = 0; column < c.columns; ++column) {
      Wrapping<SumOf<T>> sum = 0;
      for (int64_t inner = 0; inner < a.columns; ++inner)
        sum += at(a, row, inner) * at(b, inner, column);
      at(c, row, column) = sum;
    }
}

/// How many pieces each product is cut into, along each of its dimensions.
struct Grid {
  int64_t rows = 1, columns = 1, depth = 1;

  int64_t pieces() const { return rows * columns * depth; }
};

/// Each piece reads whole rows of `a` and columns of `b`, so the squarest
/// pieces read the least. A result too small to share out is cut by depth.
Grid chooseGrid(const Product &product, int64_t pieces) {
  constexpr int64_t smallSide = 32, deepRatio = 16;
  int64_t m = product.c.rows, n = product.c.columns, side = std::max(m, n);
  if (side < smallSide * pieces && product.a.columns > deepRatio * side)
    return {.depth = std::min(pieces, product.a.columns)};
  auto reads = [&](Grid grid) {
    return divideUp(m, grid.rows) + divideUp(n, grid.columns);
  };
  Grid best;
  for (int64_t rows = 1; rows <= pieces; ++rows) {
    Grid grid{std::min(rows, m), std::min(pieces / rows, n)};
    if (pieces % rows == 0 && reads(grid) < reads(best))
      best = grid;
  }
  return best;
}

class Multiplier {
public:
  Multiplier(Context &context, Element element, const Product &shape,
             int64_t count)
      : context(context), element(element) {
    // Below these, calling BLAS or loading it costs more than it saves.
    constexpr double leastEach = 128, leastInAll = 1 << 14;
    double each = volumeOf(shape);
    usesBlas = traitsOf(element).blasPrefix && each >= leastEach &&
               each * double(count) >= leastInAll && Blas::canTake(shape.a) &&
               Blas::canTake(shape.b) && Blas::canTake(shape.c);
    workEach = usesBlas ? each / blasSpeedup : each;
    if (usesBlas)
      mostPieces =
          context.blas().prepare(context.threadsFor(workEach * double(count)));
  }

  void multiply(const Product &product) const {
    if (usesBlas && element != traitsOf(element).sum() &&
        product.a.columns > maxFloatDepth(product))
      multiplyByDepth(product, 2, /*inParallel=*/false);
    else if (usesBlas)
      context.blas().multiply(element, product.a, product.b, product.c);
    else
      visitElement(element, [&]<class T>() { multiplyPlainly<T>(product); });
  }

  void multiplyInPieces(const Product &product) const {
    Grid grid =
        chooseGrid(product, std::min(mostPieces, context.threadsFor(workEach)));
    if (grid.depth > 1)
      return multiplyByDepth(product, grid.depth, /*inParallel=*/true);
    const auto &[a, b, c] = product;
    context.forEachPart(grid.pieces(), [&](int64_t piece, int) {
      Range rows = evenShare(c.rows, piece / grid.columns, grid.rows);
      Range columns = evenShare(c.columns, piece % grid.columns, grid.columns);
      multiply({a.block(rows, {0, a.columns}), b.block({0, b.rows}, columns),
                c.block(rows, columns)});
    });
  }

  double workEach;

private:
  /// Each piece has a result of its own, and those are added in order.
  void multiplyByDepth(const Product &product, int64_t pieces,
                       bool inParallel) const {
    const auto &[a, b, c] = product;
    int64_t area = c.rows * c.columns;
    Buffer buffer = context.allocate(pieces * area, c.values.bytes);
    Words partials{buffer.data(), c.values.bytes};
    auto multiplyPiece = [&](int64_t piece, int) {
      Range depth = evenShare(a.columns, piece, pieces);
      multiply(
          {a.block({0, a.rows}, depth),
           b.block(depth, {0, b.columns}),
           {partials.from(piece * area), c.rows, c.columns, c.columns, 1}});
    };
    if (inParallel)
      context.forEachPart(pieces, multiplyPiece);
    else
      for (int64_t piece = 0; piece < pieces; ++piece)
        multiplyPiece(piece, 0);
    Folder add = Folder::of(element, Fold::Add);
    for (int64_t piece = 1; piece < pieces; ++piece)
      add.merge(partials.data, partials.from(piece * area).data, area);
    for (int64_t row = 0; row < c.rows; ++row)
      for (int64_t column = 0; column < c.columns; ++column)
        c.values.store(row * c.rowStride + column * c.columnStride,
                       partials.load(row * c.columns + column));
  }

  Context &context;
  Element element;
  bool usesBlas;
  int mostPieces = maxThreads;
};

} // namespace

void multiplyBatch(Context &context, Element element, int64_t count,
                   FunctionRef<Product(int64_t)> productAt) {
  Multiplier multiplier(context, element, productAt(0), count);
  bool batchFillsThreads = count >= int64_t{4} * context.threads ||
                           context.threadsFor(multiplier.workEach) == 1;
  if (!batchFillsThreads) {
    for (int64_t at = 0; at < count; ++at)
      multiplier.multiplyInPieces(productAt(at));
    return;
  }
  context.forEachRange(count, multiplier.workEach, [&](Range range) {
    for (int64_t at = range.begin; at < range.end; ++at)
      multiplier.multiply(productAt(at));
  });
}

} // namespace halley::runtime
