#include "unit.h"

#include <stdlib.h>

/* Whether the library squares an n x n matrix of ones correctly. From about
   n = 30, it calls OpenBLAS. */
static int squares(int n) {
  double *ones = malloc(sizeof(double) * n * n);
  for (int at = 0; at < n * n; ++at)
    ones[at] = 1;
  unit_mat_f64 matrix = {.size = {n, n}, .values = ones}, result;
  int isRight =
      unit_square(&matrix, &result, 0) == 0 && result.values[n * n - 1] == n;
  unit_release(result.owner);
  free(ones);
  return isRight;
}
