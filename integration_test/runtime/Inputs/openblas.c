/* Stands in for an OpenBLAS on pthreads that does not know this processor. It
   computes nothing, and tells at exit how it was used. */
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *core = "Prescott";
static atomic_int threads = 5, callers, calls, crowded, threaded;

__attribute__((constructor)) static void choose(void) {
  if (getenv("OPENBLAS_CORETYPE"))
    core = getenv("OPENBLAS_CORETYPE");
}

__attribute__((destructor)) static void tell(void) {
  if (calls)
    printf("core %s, variable %s\ncrowded %d, threaded %d, left at %d\n", core,
           getenv("OPENBLAS_CORETYPE") ? "set" : "unset", crowded, threaded,
           threads);
}

const char *openblas_get_corename(void) { return core; }
const char *openblas_get_config(void) { return "OpenBLAS MAX_THREADS=3"; }
int openblas_get_parallel(void) { return 1; }
int openblas_get_num_threads(void) { return threads; }
void openblas_set_num_threads(int count) { threads = count; }

void cblas_sgemm(void) {}
void cblas_cgemm(void) {}
void cblas_zgemm(void) {}

void cblas_dgemm(void) {
  ++calls;
  crowded += ++callers > 3;
  usleep(1000);
  threaded += threads != 1;
  --callers;
}
