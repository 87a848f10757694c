#include "runtime/operations/Blas.h"

#include "runtime/support/Fault.h"

#include <algorithm>
#include <climits>
#include <dlfcn.h>

namespace halley::runtime {
namespace {

// From CBLAS, whose values are standard.
constexpr int rowMajor = 101, asStored = 111, transposed = 112;

template <class T>
using Gemm = void(int order, int aForm, int bForm, int m, int n, int k, T alpha,
                  const T *a, int aStride, const T *b, int bStride, T beta,
                  T *c, int cStride);

bool isRowMajor(const Matrix &matrix) {
  return matrix.columnStride == 1 || matrix.columns == 1;
}

/// BLAS checks this even where there is one row, and the stride means nothing.
int leadingStride(const Matrix &matrix) {
  return isRowMajor(matrix) ? std::max(matrix.rowStride, matrix.columns)
                            : std::max(matrix.columnStride, matrix.rows);
}

template <class T>
void call(void *routine, const Matrix &a, const Matrix &b, const Matrix &c) {
  reinterpret_cast<Gemm<T> *>(routine)(
      rowMajor, isRowMajor(a) ? asStored : transposed,
      isRowMajor(b) ? asStored : transposed, c.rows, c.columns, a.columns, 1,
      a.values.as<T>(), leadingStride(a), b.values.as<T>(), leadingStride(b), 0,
      c.values.as<T>(), leadingStride(c));
}

} // namespace

bool Blas::canTake(const Matrix &matrix) {
  return std::max({matrix.rows, matrix.columns, matrix.rowStride,
                   matrix.columnStride}) <= INT_MAX;
}

/// Threads that race here load the same library, which stays loaded.
void *Blas::find(std::atomic<void *> &routine, const char *name) {
  for (const char *path : {HALLEY_OPENBLAS_PATH, "libopenblas.so.0"}) {
    if (routine)
      break;
    if (void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL))
      routine = dlsym(library, name);
  }
  if (!routine)
    throw Fault{
        "a product of dense tensors needs OpenBLAS (libopenblas.so.0), "
        "which cannot be loaded; on Debian, install libopenblas0-serial"};
  return routine;
}

void Blas::multiply(Matrix a, Matrix b, Matrix c) {
  if (!isRowMajor(c))
    multiply(b.transposed(), a.transposed(), c.transposed());
  else if (c.values.bytes == sizeof(float))
    call<float>(find(sgemm, "cblas_sgemm"), a, b, c);
  else
    call<double>(find(dgemm, "cblas_dgemm"), a, b, c);
}

} // namespace halley::runtime
