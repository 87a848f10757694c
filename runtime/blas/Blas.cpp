#include "runtime/blas/Blas.h"

#include "runtime/blas/BlasLibrary.h"
#include "runtime/support/Fault.h"
#include "runtime/support/Message.h"
#include "runtime/system/Fork.h"
#include "runtime/system/ThreadPool.h"

#include <algorithm>
#include <charconv>
#include <climits>
#include <dlfcn.h>
#include <optional>
#include <unistd.h>
#include <utility>

namespace halley::runtime {
namespace {

// From CBLAS, whose values are standard.
constexpr int rowMajor = 101, asStored = 111, transposed = 112;

template <class T, class Scale>
using Gemm = void(int order, int aForm, int bForm, int m, int n, int k,
                  Scale alpha, const T *a, int aStride, const T *b, int bStride,
                  Scale beta, T *c, int cStride);

/// CBLAS takes a complex scale by its address.
auto scaleOf(const std::floating_point auto &scale) { return scale; }
auto scaleOf(const ComplexNumber auto &scale) { return &scale; }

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
  T one = 1, zero = 0;
  reinterpret_cast<Gemm<T, decltype(scaleOf(one))> *>(routine)(
      rowMajor, isRowMajor(a) ? asStored : transposed,
      isRowMajor(b) ? asStored : transposed, c.rows, c.columns, a.columns,
      scaleOf(one), a.values.as<T>(), leadingStride(a), b.values.as<T>(),
      leadingStride(b), scaleOf(zero), c.values.as<T>(), leadingStride(c));
}

template <class Signature> Signature *findIn(void *library, const char *name) {
  return reinterpret_cast<Signature *>(dlsym(library, name));
}

/// OpenBLAS keeps a buffer for each thread of its own and each caller, in a
/// table of twice MAX_THREADS that it cannot safely outgrow. A build without
/// threads names no such number, and has no locks either.
int callerLimitOf(std::string_view configuration) {
  constexpr std::string_view label = "MAX_THREADS=";
  int limit = 1;
  if (std::size_t at = configuration.find(label); at != std::string::npos)
    std::from_chars(configuration.begin() + at + label.size(),
                    configuration.end(), limit);
  return limit;
}

/// As it loads, OpenBLAS maps a buffer for each of the machine's cores, up to
/// OMP_NUM_THREADS and, in Debian's build, 64.
int buffersAtLoad() {
  int most = std::min<int>(sysconf(_SC_NPROCESSORS_CONF), 64);
  int asked = askedThreadCount();
  return asked > 0 ? std::min(asked, most) : most;
}

constexpr int64_t bufferBytes = 129 << 20, libraryBytes = 64 << 20,
                  stackAndHeapBytes = 72 << 20;

/// If a mapping fails, OpenBLAS tries again for ever.
void requireAddressSpace(int64_t bytes) {
  Mapping trial = Mapping::make(bytes);
  if (!trial.data)
    throw Fault{"out of memory: a dense product or a factorisation needs " +
                formatBytes(double(bytes)) +
                " of address space for OpenBLAS; raise the limit (ulimit -v)"};
  trial.unmap();
}

} // namespace

int Blas::Setting::lower() const {
  int former = get ? get() : 1;
  if (former != 1)
    set(1);
  return former;
}

void Blas::Setting::restore(int former) const {
  if (former != 1)
    set(former);
}

/// While it lives, OpenBLAS starts no threads for the calling one.
class Blas::OneThread {
public:
  explicit OneThread(Blas &blas) : blas(blas) {
    std::optional<KeptAffinity> affinity;
    if (thread_local bool isNew = true; std::exchange(isNew, false))
      affinity.emplace();
    former = {blas.openMp[0].lower(), blas.openMp[1].lower()};
    if (!blas.shared.get)
      return;
    auto lock = lockAgainstFork();
    if (blas.sharers++ == 0)
      blas.formerShared = blas.shared.lower();
  }

  ~OneThread() {
    blas.openMp[0].restore(former[0]);
    blas.openMp[1].restore(former[1]);
    if (!blas.shared.get)
      return;
    auto lock = lockAgainstFork();
    if (--blas.sharers == 0)
      blas.shared.restore(blas.formerShared);
  }

private:
  Blas &blas;
  std::array<int, 2> former;
};

bool Blas::canTake(const Matrix &matrix) {
  return std::max({matrix.rows, matrix.columns, matrix.rowStride,
                   matrix.columnStride}) <= INT_MAX;
}

void Blas::load() {
  Visit visit(mostCallers);
  if (mostCallers > 0)
    return;
  isAddressSpaceLimited = addressSpaceLimit() < tooMany;
  if (isAddressSpaceLimited)
    requireAddressSpace(libraryBytes + buffersAtLoad() * bufferBytes);
  library = openBlasLibrary();
  prefix = dlsym(library, "scipy_openblas_get_config") ? "scipy_" : "";
  for (const ElementTraits &traits : elementTypes)
    if (traits.blasPrefix)
      gemms[rowOf(traits.element)] =
          find(std::string("cblas_") + traits.blasPrefix + "gemm");
  auto *configuration =
      reinterpret_cast<const char *(*)()>(find("openblas_get_config"));
  enum Build : int { Serial, Pthreads, OpenMp };
  Build build = reinterpret_cast<Build (*)()>(find("openblas_get_parallel"))();
  auto openMpOf = [](void *scope) {
    return Setting{findIn<int()>(scope, "omp_get_max_threads"),
                   findIn<void(int)>(scope, "omp_set_num_threads")};
  };
  if (build == OpenMp)
    openMp = {openMpOf(library), openMpOf(RTLD_DEFAULT)};
  else if (build == Pthreads)
    shared = {
        reinterpret_cast<int (*)()>(find("openblas_get_num_threads")),
        reinterpret_cast<void (*)(int)>(find("openblas_set_num_threads"))};
  // Its fork handler stops its threads, which setting their count would start.
  watchForks();
  mostCallers = callerLimitOf(configuration());
}

int Blas::prepare(int threads) {
  if (mostCallers == 0)
    load();
  int callers = std::min<int>(threads, mostCallers);
  if (isAddressSpaceLimited)
    requireAddressSpace(callers * bufferBytes + threads * stackAndHeapBytes);
  return callers;
}

void *Blas::find(const std::string &name) const {
  if (void *address = dlsym(library, (prefix + name).c_str()))
    return address;
  throw Fault{"the OpenBLAS that was found has no " + name};
}

void Blas::use(FunctionRef<void()> calls) {
  Visit visit(mostCallers);
  OneThread limit(*this);
  calls();
}

void Blas::multiply(Element element, Matrix a, Matrix b, Matrix c) {
  use([&] { multiplyInUse(element, a, b, c); });
}

void Blas::multiplyInUse(Element element, Matrix a, Matrix b, Matrix c) const {
  if (!isRowMajor(c))
    return multiplyInUse(element, b.transposed(), a.transposed(),
                         c.transposed());
  visitElement(element, [&]<class T>() {
    if constexpr (traitsOf(elementOf<T>).blasPrefix != nullptr)
      call<T>(gemms[rowOf(element)], a, b, c);
  });
}

} // namespace halley::runtime
