/* Calls libwalk as an application would. Valid as C99 and as C++. */
#include "walk.h"

#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

static const int32_t pos[] = {0, 2, 3}, crd[] = {0, 2, 1};
static const double values[] = {1, 2, 3}, scale[] = {1, 10, 100};
static const walk_csr_f64 A = {{2, 3}, pos, crd, values, NULL};
static const walk_vec_f64 x = {{3}, scale, NULL};

static void sharesIndices(void) {
  walk_csr_f64 P;
  assert(walk_step(&A, &x, 0.5, &P, NULL) == HALLEY_OK);
  assert(P.size[0] == 2 && P.size[1] == 3 && P.pos1 == pos && P.crd1 == crd);
  assert(P.values[0] == 0.5 && P.values[1] == 100 && P.values[2] == 15);
  walk_release(P.owner);
}

static void releasesInEitherOrder(void) {
  for (int first = 0; first < 2; ++first) {
    walk_csr_f64 B[2], C;
    assert(walk_twice(&A, &B[0], &B[1], NULL) == HALLEY_OK);
    walk_release(B[first].owner);
    assert(walk_same(&B[1 - first], &C, NULL) == HALLEY_OK);
    walk_release(B[1 - first].owner);
    /* This would take the memory of anything that was freed too soon. */
    sharesIndices();
    assert(C.values[0] == 2 && C.values[2] == 6);
    walk_release(C.owner);
  }
  walk_release(NULL);
}

static void passesScalarsAndDenseMatrices(void) {
  int32_t a;
  int64_t b;
  float c;
  double d;
  assert(walk_scalars(-1, INT64_MIN, 1.5F, 2.5, &a, &b, &c, &d, NULL) == 0);
  assert(a == -1 && b == INT64_MIN && c == 1.5F && d == 2.5);
  walk_mat_f64 M = {{1, 3}, values, NULL}, G;
  assert(walk_gram(&M, &G, NULL) == HALLEY_OK);
  assert(G.size[0] == 3 && G.values[5] == 6);
  walk_release(G.owner);
}

static void refuse(const walk_csr_f64 *matrix, const walk_vec_f64 *vector) {
  halley_error error;
  walk_csr_f64 P = A;
  int status = walk_step(matrix, vector, 1, &P, &error);
  assert(status == error.code && !P.values && !P.owner);
  printf("status %d, line %d: %s\n", status, error.line, error.message);
}

static void refusesWrongArguments(void) {
  static const int32_t unsorted[] = {2, 0, 1}, outside[] = {0, 3, 1};
  walk_vec_f64 shorter = {{2}, scale, NULL}, negative = {{-3}, scale, NULL};
  walk_csr_f64 B = A;
  refuse(&A, &shorter);
  refuse(&A, &negative);
  refuse(NULL, &x);
  B.crd1 = unsorted;
  refuse(&B, &x);
  B.crd1 = outside;
  refuse(&B, &x);
  assert(walk_check_csr_f64(&B, NULL) == HALLEY_BAD_ARGUMENT);
  B.crd1 = NULL;
  refuse(&B, &x);
  assert(walk_step(&A, &x, 1, NULL, NULL) == HALLEY_BAD_ARGUMENT);
  assert(walk_check_csr_f64(&A, NULL) == HALLEY_OK);
}

static void *callOften(void *unused) {
  walk_vec_f64 shorter = {{2}, scale, NULL};
  walk_csr_f64 P;
  for (int call = 0; call < 2500; ++call) {
    releasesInEitherOrder();
    assert(walk_step(&A, &shorter, 1, &P, NULL) == HALLEY_FAULT);
  }
  return unused;
}

static long peakKilobytesAfterCalls(void) {
  pthread_t threads[4];
  struct rusage usage;
  for (int each = 0; each < 4; ++each)
    pthread_create(&threads[each], NULL, callOften, NULL);
  for (int each = 0; each < 4; ++each)
    pthread_join(threads[each], NULL);
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

int main(void) {
  walk_set_threads(2);
  assert(walk_main(NULL) == HALLEY_OK);
  sharesIndices();
  releasesInEitherOrder();
  passesScalarsAndDenseMatrices();
  refusesWrongArguments();
  walk_set_checks(0);
  long before = peakKilobytesAfterCalls();
  long growth = peakKilobytesAfterCalls() - before;
  // AddressSanitizer holds freed memory back, and finds leaks by itself.
  assert(getenv("ASAN_OPTIONS") || growth < 500);
  return 0;
}
