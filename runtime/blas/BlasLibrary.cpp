#include "runtime/blas/BlasLibrary.h"

#include "runtime/Host.h"
#include "runtime/support/Fault.h"

#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <unistd.h>
#include <vector>

namespace halley::runtime {

/// Setting even the same cores would stop the thread following its cpuset.
KeptAffinity::~KeptAffinity() {
  decltype(cores) now;
  if (isKnown && sched_getaffinity(0, sizeof now, now) == 0 &&
      !CPU_EQUAL_S(sizeof now, now, cores))
    sched_setaffinity(0, sizeof cores, cores);
}

namespace {

constinit std::vector<char *> extendedEnvironment;
constinit const char *preferredPath = HALLEY_OPENBLAS_PATH;

/// Adds a variable to the environment for a while. setenv could free the list
/// while another of the host's threads reads it, so this swaps in a copy.
class AddedVariable {
public:
  /// `entry` is a literal of the form NAME=VALUE.
  explicit AddedVariable(const char *entry)
      : name(entry, std::strchr(entry, '=')) {
    extendedEnvironment = {const_cast<char *>(entry)};
    for (char **each = former; each && *each; ++each)
      extendedEnvironment.push_back(*each);
    extendedEnvironment.push_back(nullptr);
    environ = extendedEnvironment.data();
  }

  /// If the host has called setenv meanwhile, its list is the one to keep.
  ~AddedVariable() {
    if (environ == extendedEnvironment.data())
      environ = former;
    else
      unsetenv(name.c_str());
  }

private:
  std::string name;
  char **former = environ;
};

} // namespace

void preferOpenBlas(const std::string &path) {
  preferredPath = strdup(path.c_str());
}

/// Binds every symbol now, so that an OpenMP which the host loads later cannot
/// become OpenBLAS's.
static void *openFirstFound() {
  std::string reasons;
  const char *named = std::getenv("HALLEY_OPENBLAS");
  for (const char *path : {named, preferredPath, "libopenblas.so.0"}) {
    if (!path || !*path)
      continue;
    if (void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL))
      return library;
    reasons += std::string("\n") + dlerror();
  }
  throw Fault{
      "a dense product or a factorisation needs OpenBLAS (libopenblas.so.0), "
      "which cannot be loaded; on Debian, install libopenblas0-openmp" +
      reasons};
}

/// OpenBLAS 0.3.21 takes an Intel processor that is newer than it for a
/// Prescott, which has only SSE3. Returns the request for better kernels, if
/// any, by the rule that it has for other processors that it does not know.
static const char *betterKernels([[maybe_unused]] void *library) {
#ifdef __x86_64__
  auto *chosen = reinterpret_cast<const char *(*)()>(
      dlsym(library, "openblas_get_corename"));
  if (!chosen || std::strcmp(chosen(), "Prescott") != 0)
    return nullptr;
  if (__builtin_cpu_supports("avx512vl"))
    return "OPENBLAS_CORETYPE=SkylakeX";
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    return "OPENBLAS_CORETYPE=Haswell";
#endif
  return nullptr;
}

void *openBlasLibrary() {
  KeptAffinity affinity;
  void *library = openFirstFound();
  const char *kernels = betterKernels(library);
  if (!kernels || std::getenv("OPENBLAS_CORETYPE"))
    return library;
  // It chooses as it loads. If the host has it open too, it stays as it is.
  dlclose(library);
  AddedVariable request(kernels);
  return openFirstFound();
}

} // namespace halley::runtime
