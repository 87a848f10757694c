// Eigen's kernels as C functions, for eigen.py. Dense operands start on a cache
// line. Only the products of a sparse with a dense operand use threads.

#include <eigen3/Eigen/Dense>
#include <eigen3/Eigen/Sparse>
#include <eigen3/unsupported/Eigen/SparseExtra>

using Sparse = Eigen::SparseMatrix<double, Eigen::RowMajor>;
using Vector = Eigen::Map<Eigen::VectorXd, Eigen::Aligned64>;

static constexpr int columns = 32;
using Tall =
    Eigen::Map<Eigen::Matrix<double, Eigen::Dynamic, columns, Eigen::RowMajor>,
               Eigen::Aligned64>;

static Vector asVector(const Sparse &a, double *values) {
  return {values, a.rows()};
}

static Tall asTall(const Sparse &a, double *values) {
  return {values, a.rows(), columns};
}

extern "C" {

Sparse *eigenCopy(int rows, const int *pos, const int *crd,
                  const double *values) {
  return new Sparse(
      Eigen::Map<const Sparse>(rows, rows, pos[rows], pos, crd, values));
}

void eigenFree(const Sparse *a) { delete a; }

void eigenExport(Sparse &a, int *&pos, int *&crd, double *&values) {
  a.makeCompressed();
  pos = a.outerIndexPtr();
  crd = a.innerIndexPtr();
  values = a.valuePtr();
}

void eigenSpmv(const Sparse &a, double *x, double *y) {
  asVector(a, y).noalias() = a * asVector(a, x);
}

double eigenPagerank(const Sparse &a, double damping, double *x, double *d,
                     double *y) {
  const Vector old = asVector(a, x);
  const Eigen::VectorXd shares = damping * old.cwiseProduct(asVector(a, d));
  Vector next = asVector(a, y);
  next.fill((1 - damping) / static_cast<double>(a.rows()));
  next.noalias() += a * shares;
  return (next - old).lpNorm<1>();
}

void eigenSpmm(const Sparse &a, double *u, double *y) {
  asTall(a, y).noalias() = a * asTall(a, u);
}

Sparse *eigenSddmm(const Sparse &a, double *u, double *v) {
  return new Sparse(
      a.cwiseProduct(asTall(a, u).lazyProduct(asTall(a, v).transpose())));
}

Sparse *eigenScale(const Sparse &a, double *x, double *d) {
  return new Sparse(asVector(a, d).asDiagonal() * a *
                    asVector(a, x).asDiagonal());
}

Sparse *eigenAdd(const Sparse &a, const Sparse &b) { return new Sparse(a + b); }

Sparse *eigenTranspose(const Sparse &a) { return new Sparse(a.transpose()); }

Sparse *eigenSquare(const Sparse &a) { return new Sparse(a * a); }

double eigenTriangles(const Sparse &lower) {
  return Sparse(lower * lower).cwiseProduct(lower).sum();
}

Sparse *eigenRead(const char *path) {
  auto *a = new Sparse;
  Eigen::loadMarket(*a, path);
  return a;
}

} // extern "C"
