#include "gram.h"

#include <stdio.h>

enum { narrow = 2, wide = 1000000 };
static double ones[narrow * wide];

static int printCorner(int rows, int columns) {
  gram_mat_f64 U = {.size = {rows, columns}, .values = ones}, Y;
  halley_error error;
  if (gram_cube(&U, &Y, &error) != HALLEY_OK)
    return 1;
  printf("%d x %d: %.0f\n", rows, columns, Y.values[rows * columns - 1]);
  gram_release(Y.owner);
  return 0;
}

int main(void) {
  for (int at = 0; at < narrow * wide; ++at)
    ones[at] = 1;
  return printCorner(wide, narrow) || printCorner(narrow, wide);
}
