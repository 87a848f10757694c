/* settings [LIBRARY SETTER GETTER]: prints what a product changes in its host,
   which has set LIBRARY to 3 threads. */
#define _GNU_SOURCE
#include "squares.c"

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>

static cpu_set_t cores;

static void *multiply(void *unused) {
  cpu_set_t after;
  sched_setaffinity(0, sizeof cores, &cores);
  int isRight = squares(300);
  sched_getaffinity(0, sizeof after, &after);
  printf("%s, cores %s\n", isRight ? "right" : "wrong",
         CPU_EQUAL(&cores, &after) ? "kept" : "changed");
  return 0;
}

int main(int argc, char **argv) {
  sched_getaffinity(0, sizeof cores, &cores);
  void *library = argc > 1 ? dlopen(argv[1], RTLD_LAZY | RTLD_GLOBAL) : 0;
  if (library)
    ((void (*)(int))dlsym(library, argv[2]))(3);
  multiply(0);
  pthread_t thread;
  pthread_create(&thread, 0, multiply, 0);
  pthread_join(thread, 0);
  if (library)
    printf("%d threads\n", ((int (*)(void))dlsym(library, argv[3]))());
}
