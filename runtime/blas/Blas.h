#pragma once

#include "runtime/support/FunctionRef.h"
#include "runtime/support/Words.h"
#include "runtime/system/Memory.h"

#include <array>
#include <atomic>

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
/// spares every other program its start-up time. The host may use the same
/// library, so no setting stays changed after a product.
class Blas {
public:
  /// Comes before `threads` threads multiply, and returns how many of them can
  /// at once. Faults if the library is missing, or would not find its memory.
  int prepare(int threads);

  /// Sets `c` to `a` times `b`, on the calling thread. None is empty.
  void multiply(Element element, Matrix a, Matrix b, Matrix c);

  /// Runs `calls`, which may call the library on this thread.
  void use(FunctionRef<void()> calls);
  /// These two are for such calls. The first faults if the function is missing.
  void *find(const std::string &name) const;
  void multiplyInUse(Element element, Matrix a, Matrix b, Matrix c) const;

  /// Whether the library's 32-bit arguments can describe a matrix.
  static bool canTake(const Matrix &matrix);

private:
  class OneThread;

  /// A library's thread count. Null if there is no such library.
  struct Setting {
    /// Sets it to 1, and returns what it was.
    int lower() const;
    void restore(int former) const;

    int (*get)() = nullptr;
    void (*set)(int) = nullptr;
  };

  void load();

  /// 0 until the library is loaded, so that a thread loads it alone.
  std::atomic<int> mostCallers = 0;
  void *library = nullptr;
  /// What the build in SciPy's wheel puts before each name.
  const char *prefix = "";
  bool isAddressSpaceLimited = false;
  /// By row of the table of element types.
  std::array<void *, elementTypes.size()> gemms{};
  /// A build on OpenMP obeys a setting of the calling thread: in the OpenMP
  /// that it links, or in the host's if that one's symbols come first.
  std::array<Setting, 2> openMp;
  /// A build on pthreads has one for the process, which the first caller in
  /// lowers and the last one out restores.
  Setting shared;
  int sharers = 0, formerShared = 1;
};

} // namespace halley::runtime
