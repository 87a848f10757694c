#include "runtime/operations/Blas.h"

#include "runtime/host/ThreadPool.h"
#include "runtime/support/Fault.h"
#include "runtime/support/Message.h"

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

template <class Signature> Signature *find(void *library, const char *name) {
  return reinterpret_cast<Signature *>(dlsym(library, name));
}

/// OpenBLAS maps a buffer for each core as it loads, and later needs one more
/// than it has callers. If a mapping fails, it tries again for ever.
void requireAddressSpace(int threads, bool isLoaded) {
  constexpr int64_t bufferBytes = 129 << 20, libraryBytes = 64 << 20,
                    stackAndHeapBytes = 72 << 20;
  int cores = defaultThreadCount();
  int64_t bytes = std::max(0, threads + 1 - cores) * bufferBytes +
                  threads * stackAndHeapBytes +
                  (isLoaded ? 0 : cores * bufferBytes + libraryBytes);
  Mapping trial = Mapping::make(bytes);
  if (!trial.data)
    throw Fault{"out of memory: a product of dense tensors needs " +
                formatBytes(double(bytes)) +
                " of address space for OpenBLAS; raise the limit (ulimit -v)"};
  trial.unmap();
}

} // namespace

/// OpenBLAS starts as many threads as OpenMP allows the calling one. That
/// thread may be the host's, so its setting is put back.
class Blas::OneOpenMpThread {
public:
  explicit OneOpenMpThread(const Blas &blas) : set(blas.setOpenMpThreads) {
    if (set) {
      former = blas.getOpenMpThreads();
      set(1);
    }
  }
  ~OneOpenMpThread() {
    if (set)
      set(former);
  }

private:
  void (*set)(int);
  int former = 1;
};

bool Blas::canTake(const Matrix &matrix) {
  return std::max({matrix.rows, matrix.columns, matrix.rowStride,
                   matrix.columnStride}) <= INT_MAX;
}

void Blas::load() {
  void *library = dlopen(HALLEY_OPENBLAS_PATH, RTLD_LAZY | RTLD_LOCAL);
  if (!library)
    library = dlopen("libopenblas.so.0", RTLD_LAZY | RTLD_LOCAL);
  if (!library)
    return;
  sgemm = dlsym(library, "cblas_sgemm");
  dgemm = dlsym(library, "cblas_dgemm");
  getOpenMpThreads = find<int()>(library, "omp_get_max_threads");
  setOpenMpThreads = find<void(int)>(library, "omp_set_num_threads");
  isThreadSafe = find<int()>(library, "openblas_get_parallel")() != 0;
  OneOpenMpThread limit(*this);
  find<void(int)>(library, "openblas_set_num_threads")(1);
  isLoaded = sgemm && dgemm;
}

void Blas::prepare(int threads) {
  if (isAddressSpaceLimited)
    requireAddressSpace(threads, isLoaded);
  std::call_once(loading, &Blas::load, this);
  if (!isLoaded)
    throw Fault{
        "a product of dense tensors needs OpenBLAS (libopenblas.so.0), "
        "which cannot be loaded; on Debian, install libopenblas0-openmp"};
}

void Blas::multiply(Matrix a, Matrix b, Matrix c) {
  if (!isRowMajor(c))
    return multiply(b.transposed(), a.transposed(), c.transposed());
  std::unique_lock lock(turn, std::defer_lock);
  if (!isThreadSafe)
    lock.lock();
  OneOpenMpThread limit(*this);
  if (c.values.bytes == sizeof(float))
    call<float>(sgemm, a, b, c);
  else
    call<double>(dgemm, a, b, c);
}

} // namespace halley::runtime
