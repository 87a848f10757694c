// Eigen's kernels as C functions, for eigen.py. Dense operands start on a cache
// line. Only the products of a sparse with a dense operand use threads.

#include <Eigen/Dense>
#include <Eigen/Sparse>
#include <unsupported/Eigen/SparseExtra>

using Sparse = Eigen::SparseMatrix<double, Eigen::RowMajor>;
using Vector = Eigen::Map<Eigen::VectorXd, Eigen::Aligned64>;

static constexpr int Columns = 32;
using Tall =
    Eigen::Map<Eigen::Matrix<double, Eigen::Dynamic, Columns, Eigen::RowMajor>,
               Eigen::Aligned64>;

static Vector asVector(const Sparse &A, double *Values) {
  return {Values, A.rows()};
}

static Tall asTall(const Sparse &A, double *Values) {
  return {Values, A.rows(), Columns};
}

extern "C" {

Sparse *eigenCopy(int Rows, const int *Pos, const int *Crd,
                  const double *Values) {
  return new Sparse(
      Eigen::Map<const Sparse>(Rows, Rows, Pos[Rows], Pos, Crd, Values));
}

void eigenFree(const Sparse *A) { delete A; }

void eigenExport(Sparse &A, int *&Pos, int *&Crd, double *&Values) {
  A.makeCompressed();
  Pos = A.outerIndexPtr();
  Crd = A.innerIndexPtr();
  Values = A.valuePtr();
}

void eigenSpmv(const Sparse &A, double *X, double *Y) {
  asVector(A, Y).noalias() = A * asVector(A, X);
}

double eigenPagerank(const Sparse &A, double Damping, double *X, double *D,
                     double *Y) {
  const Vector Old = asVector(A, X);
  const Eigen::VectorXd Shares = Damping * Old.cwiseProduct(asVector(A, D));
  Vector New = asVector(A, Y);
  New.fill((1 - Damping) / static_cast<double>(A.rows()));
  New.noalias() += A * Shares;
  return (New - Old).lpNorm<1>();
}

void eigenSpmm(const Sparse &A, double *U, double *Y) {
  asTall(A, Y).noalias() = A * asTall(A, U);
}

Sparse *eigenSddmm(const Sparse &A, double *U, double *V) {
  return new Sparse(
      A.cwiseProduct(asTall(A, U).lazyProduct(asTall(A, V).transpose())));
}

Sparse *eigenScale(const Sparse &A, double *X, double *D) {
  return new Sparse(asVector(A, D).asDiagonal() * A *
                    asVector(A, X).asDiagonal());
}

Sparse *eigenAdd(const Sparse &A, const Sparse &B) { return new Sparse(A + B); }

Sparse *eigenTranspose(const Sparse &A) { return new Sparse(A.transpose()); }

Sparse *eigenSquare(const Sparse &A) { return new Sparse(A * A); }

double eigenTriangles(const Sparse &Lower) {
  return Sparse(Lower * Lower).cwiseProduct(Lower).sum();
}

Sparse *eigenRead(const char *Path) {
  auto *A = new Sparse;
  Eigen::loadMarket(*A, Path);
  return A;
}

} // extern "C"
