// Loading OpenBLAS into a process that may be somebody else's.
#pragma once

#include <sched.h>

namespace halley::runtime {

/// A handle for dlsym. Faults with the loader's reason if there is none.
void *openBlasLibrary();

/// Gives the calling thread its cores back. Under OMP_PROC_BIND, GNU's OpenMP
/// binds the thread that loads it, and LLVM's each thread that first calls it.
class KeptAffinity {
public:
  KeptAffinity() : isKnown(sched_getaffinity(0, sizeof cores, cores) == 0) {}
  KeptAffinity(const KeptAffinity &) = delete;
  ~KeptAffinity();

private:
  /// Linux has up to 8,192.
  cpu_set_t cores[8192 / CPU_SETSIZE];
  bool isKnown;
};

} // namespace halley::runtime
