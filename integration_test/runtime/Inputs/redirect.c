/* For LD_PRELOAD: takes control groups from ./groups and ./cgroup, and OpenBLAS
   from the file that $BLAS names. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

FILE *fopen(const char *path, const char *mode) {
  FILE *(*next)(const char *, const char *) = dlsym(RTLD_NEXT, "fopen");
  if (strcmp(path, "/proc/self/cgroup") == 0)
    path = "groups";
  else if (strstr(path, "/sys/fs/cgroup/") == path)
    path += strlen("/sys/fs/");
  return next(path, mode);
}

void *dlopen(const char *path, int flags) {
  void *(*next)(const char *, int) = dlsym(RTLD_NEXT, "dlopen");
  return next(path && strstr(path, "libopenblas") ? getenv("BLAS") : path,
              flags);
}
