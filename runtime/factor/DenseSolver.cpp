// Square matrices are solved by LU factors, and tall ones by QR factors.
#include "runtime/factor/Lapack.h"
#include "runtime/factor/Solver.h"

#include <limits>

namespace halley::runtime {
namespace {

template <class T> class DenseSolver final : public Solver {
public:
  DenseSolver(Context &context, const Stack &a)
      : m(int(a.rows)), n(int(a.columns)),
        factors(context.allocate(a.tensor.values.length, sizeof(T))),
        rest(context.allocate(a.count * n,
                              m == n ? sizeof(int) : n * sizeof(T))) {
    context.note(m == n ? "solve: by LU factors" : "solve: by QR factors");
    forEachOnBlas(context, a.count, double(m) * n * n / 3, [&](Range items) {
      Routine<T> factorise(context, m == n ? "getrf" : "geqrf"),
          orgqr = routineForQ<T>(context);
      Buffer tau = context.allocate(n, sizeof(T)), room, roomForQ;
      for (int64_t item = items.begin; item < items.end; ++item) {
        T *matrix = factorsOf(item);
        if (!copyIn(a[item], a.tensor.type.element, matrix))
          a.refuse("solve", item, notFinite);
        if (m == n)
          factorise(n, n, matrix, n, swapsOf(item));
        else
          factorise.withWork(room, [&](T *work, int length) {
            return factorise(m, n, matrix, m, tau.as<T>(), work, length);
          });
        requirePivots(a, item);
        if (m == n)
          continue;
        // ormqr would spare forming Q, but it writes to factors that threads
        // share.
        for (int64_t column = 0; column < n; ++column)
          std::copy_n(matrix + column * m, n, triangleOf(item) + column * n);
        orgqr.withWork(roomForQ, [&](T *work, int length) {
          return orgqr(m, n, n, matrix, m, tau.as<T>(), work, length);
        });
        std::transform(matrix, matrix + int64_t{m} * n, matrix, conjugate<T>);
      }
    });
  }

  /// A piece is some columns of one right side.
  void solve(Context &context, const Stack &b, const Stack &x) const override {
    constexpr int64_t mostColumns = 256;
    int64_t piecesEach = divideUp(b.columns, mostColumns),
            width = std::min(b.columns, mostColumns);
    forEachOnBlas(
        context, b.count * piecesEach, double(m) * n * double(width),
        [&](Range pieces) {
          Routine<T> substitute(context, m == n ? "getrs" : "trtrs");
          Buffer given = context.allocate(m * width, sizeof(T)),
                 solved =
                     m == n ? given : context.allocate(n * width, sizeof(T));
          for (int64_t piece = pieces.begin; piece < pieces.end; ++piece) {
            int64_t item = piece / piecesEach,
                    first = piece % piecesEach * width;
            Range columns{first, std::min(first + width, b.columns)};
            copyRightSide(b, item, columns, given.as<T>());
            int count = int(columns.size());
            if (m == n) {
              substitute("N", n, count, factorsOf(item), n, swapsOf(item),
                         solved.as<T>(), n);
            } else {
              context.blas().multiplyInUse(
                  elementOf<T>, byColumns(factorsOf(item), m, n).transposed(),
                  byColumns(given.as<T>(), m, count),
                  byColumns(solved.as<T>(), n, count));
              substitute("U", "N", "N", n, count, triangleOf(item), n,
                         solved.as<T>(), n);
            }
            copyOut(solved.as<T>(), n, x[item].block({0, n}, columns),
                    elementOf<T>);
          }
        });
  }

private:
  static Matrix byColumns(T *values, int64_t rows, int64_t columns) {
    return {{values, sizeof(T)}, rows, columns, 1, rows};
  }

  T *factorsOf(int64_t item) const { return factors.as<T>() + item * m * n; }
  int *swapsOf(int64_t item) const { return rest.as<int>() + item * n; }
  T *triangleOf(int64_t item) const { return rest.as<T>() + item * n * n; }

  /// Rounding seldom leaves exactly 0, so the pivot is held against the terms
  /// that made it. The scale of a row or a column does not matter.
  bool hasNoPivot(const T *matrix, int64_t column) const {
    double terms = 0;
    for (int64_t row = 0; row < column; ++row)
      terms += magnitude(matrix[row + column * m]) *
               (m == n ? magnitude(matrix[column + row * m]) : 1);
    return magnitude(matrix[column + column * m]) <=
           roundingsOfZero * std::numeric_limits<PartOf<T>>::epsilon() * terms;
  }

  void requirePivots(const Stack &a, int64_t item) const {
    for (int64_t column = 0; column < n; ++column)
      if (hasNoPivot(factorsOf(item), column))
        a.refuse("solve", item, singularAt(column));
  }

  int m, n;
  /// L with U, and the row swaps; or Q's conjugate, and R.
  Buffer factors, rest;
};

} // namespace

std::shared_ptr<Solver> denseSolver(Context &context, const Stack &a,
                                    Element element) {
  std::shared_ptr<Solver> solver;
  visitLapackType(element, [&]<class T>() {
    solver = std::make_shared<DenseSolver<T>>(context, a);
  });
  return solver;
}

} // namespace halley::runtime
