// A triangular matrix is solved by substitution, and any other by SuperLU. Both
// work in double precision.
#include "runtime/factor/Lapack.h"
#include "runtime/factor/Solver.h"
#include "runtime/factor/SuperLu.h"
#include "runtime/tensor/Walk.h"

#include <limits>
#include <numeric>

namespace halley::runtime {
namespace {

[[noreturn]] void refuseMatrix(const std::string &problem) {
  throw Fault{"solve: the matrix " + problem};
}

/// Calls visit(row, column, value).
template <class Number> void forEachNonzero(const Tensor &a, auto visit) {
  int rowLevel = a.type.dimensions[0] == 0 ? 0 : 1;
  visitElement(a.type.element, [&]<class T>() {
    forEachEntry(
        a, {0, a.values.length}, [&](const int64_t *at, int64_t entry) {
          if (auto value = castTo<Number>(a.valueWords().as<T>()[entry]);
              value != 0)
            visit(int(at[rowLevel]), int(at[1 - rowLevel]), value);
        });
  });
}

template <class T> class SparseSolver final : public Solver {
public:
  SparseSolver(Context &context, const Tensor &a) : size(int(a.sizes[0])) {
    if (a.values.length + size > INT_MAX)
      refuseMatrix(
          "is too large: its entries and rows must be fewer than 2^31");
    gather(context, a);
    context.note(hasLower && hasUpper ? "solve: by sparse LU factors"
                                      : "solve: by substitution");
    if (hasLower && hasUpper) {
      forEachOnBlas(context, 1, 0, [&](Range) { factorise(); });
      return;
    }
    for (int column = 0; column < size; ++column)
      if (values()[pos()[column]] == 0)
        refuseMatrix("is singular: it is triangular, with a 0 at [" +
                     std::to_string(column) + ", " + std::to_string(column) +
                     "]");
  }

  void solve(Context &context, const Stack &b, const Stack &x) const override {
    // SuperLU counts the numbers of the right sides in 32 bits.
    constexpr int mostColumns = 16;
    auto width = std::min<int64_t>({b.columns, mostColumns, INT_MAX / size});
    auto solvePieces = [&](Range pieces) {
      Buffer sides = context.allocate(size * width, sizeof(T));
      for (int64_t piece = pieces.begin; piece < pieces.end; ++piece) {
        Range columns{piece * width, std::min((piece + 1) * width, b.columns)};
        copyRightSide(b, 0, columns, sides.as<T>());
        solveInPlace(sides.as<T>(), int(columns.size()));
        copyOut(sides.as<T>(), size, x[0].block({0, size}, columns),
                x.tensor.type.element);
      }
    };
    int64_t pieces = divideUp(b.columns, width);
    if (factors)
      forEachOnBlas(context, pieces, double(entries * width), solvePieces);
    else
      context.forEachRange(pieces, double(entries * width), solvePieces);
  }

private:
  int *pos() const { return matrix.pos.as<int>(); }
  int *rows() const { return matrix.rows.as<int>(); }
  T *values() const { return matrix.values.as<T>(); }

  void gather(Context &context, const Tensor &a) {
    matrix = {size, context.allocate(size + int64_t{1}, sizeof(int))};
    std::fill_n(pos(), size, 1);
    pos()[size] = 0;
    forEachNonzero<T>(a, [&](int row, int column, T value) {
      if (!isFinite(value))
        refuseMatrix(notFinite);
      pos()[column] += row != column;
      hasLower |= row > column;
      hasUpper |= row < column;
    });
    // Each column is filled from its end, where its pos is for now.
    std::partial_sum(pos(), pos() + size + 1, pos());
    entries = pos()[size];
    matrix.rows = context.allocate(entries, sizeof(int));
    matrix.values = context.allocate(entries, sizeof(T));
    auto add = [&](int row, int column, T value) {
      rows()[--pos()[column]] = row;
      values()[pos()[column]] = value;
    };
    Buffer diagonal = context.allocateZeros(size, sizeof(T));
    forEachNonzero<T>(a, [&](int row, int column, T value) {
      if (row == column)
        diagonal.as<T>()[row] = value;
      else
        add(row, column, value);
    });
    for (int column = 0; column < size; ++column)
      add(column, column, diagonal.as<T>()[column]);
  }

  /// Rows are first scaled to be alike, by powers of 2, which is exact. Then a
  /// pivot can be held against its column's largest entry.
  void factorise() {
    rowScales.resize(size);
    for (int64_t at = 0; at < entries; ++at)
      rowScales[rows()[at]] =
          std::max(rowScales[rows()[at]], magnitude(values()[at]));
    for (double &scale : rowScales)
      scale = std::isnormal(scale) ? std::ldexp(1, -std::ilogb(scale)) : 1;
    for (int64_t at = 0; at < entries; ++at)
      values()[at] *= rowScales[rows()[at]];

    for (auto [column, pivot] : factors.emplace(matrix, elementOf<T>).pivots())
      for (int at = pos()[column]; at < pos()[column + 1]; ++at)
        if (pivot <= roundingsOfZero * magnitude(values()[at]) *
                         std::numeric_limits<double>::epsilon())
          refuseMatrix(singularAt(column));
    matrix = {};
  }

  void solveInPlace(T *sides, int count) const {
    for (T *x = sides; x < sides + int64_t{size} * count; x += size)
      if (factors)
        std::transform(x, x + size, rowScales.begin(), x, std::multiplies());
      else
        substitute(x);
    if (factors)
      factors->solve(sides, count);
  }

  void substitute(T *x) const {
    for (int step = 0; step < size; ++step) {
      int column = hasUpper ? size - 1 - step : step;
      T known = x[column] /= values()[pos()[column]];
      for (int at = pos()[column] + 1; at < pos()[column + 1]; ++at)
        x[rows()[at]] -= values()[at] * known;
    }
  }

  int size;
  int64_t entries = 0;
  bool hasLower = false, hasUpper = false;
  /// Kept only if it is triangular.
  Columns matrix{};
  std::vector<double> rowScales;
  std::optional<SuperLu> factors;
};

} // namespace

std::shared_ptr<Solver> sparseSolver(Context &context, const Tensor &a,
                                     Element element) {
  if (isComplex(element))
    return std::make_shared<SparseSolver<ComplexDouble>>(context, a);
  return std::make_shared<SparseSolver<double>>(context, a);
}

} // namespace halley::runtime
