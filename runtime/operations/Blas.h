#pragma once

#include "runtime/memory/System.h"
#include "runtime/support/Dispatch.h"

#include <atomic>
#include <mutex>

namespace halley::runtime {

/// A view of a dense matrix. One of its strides is 1.
struct Matrix {
  Words values;
  int64_t rows, columns, rowStride, columnStride;

  Matrix transposed() const {
    return {values, columns, rows, columnStride, rowStride};
  }

  Matrix block(Range rowRange, Range columnRange) const {
    return {values.from(rowRange.begin * rowStride +
                        columnRange.begin * columnStride),
            rowRange.size(), columnRange.size(), rowStride, columnStride};
  }
};

/// OpenBLAS, kept to the thread that calls it. It is loaded on first use, which
/// spares every other program its start-up time.
class Blas {
public:
  /// Comes before `threads` threads multiply. Faults if the library is missing,
  /// or would not find its working memory.
  void prepare(int threads);

  /// Sets `c` to `a` times `b`, on the calling thread. All hold floats, or all
  /// doubles, and none is empty.
  void multiply(Matrix a, Matrix b, Matrix c);

  /// Whether the library's 32-bit arguments can describe a matrix.
  static bool canTake(const Matrix &matrix);

private:
  class OneOpenMpThread;

  void load();

  std::once_flag loading;
  const bool isAddressSpaceLimited = addressSpaceLimit() < tooMany;
  std::atomic<bool> isLoaded = false;
  void *sgemm = nullptr, *dgemm = nullptr;
  /// Null unless the library is built on OpenMP.
  int (*getOpenMpThreads)() = nullptr;
  void (*setOpenMpThreads)(int) = nullptr;
  /// A build without threads has no locks either, so its callers take turns.
  bool isThreadSafe = false;
  std::mutex turn;
};

} // namespace halley::runtime
