#include "scale.h"

#include <stdio.h>

int main(void) {
  double values[] = {1, 2, 3};
  scale_vec_f64 x = {.size = {3}, .values = values}, y;
  halley_error error;
  if (scale_twice(&x, &y, &error) != HALLEY_OK)
    return 1;
  printf("%g %g %g\n", y.values[0], y.values[1], y.values[2]);
  scale_release(y.owner);
  return 0;
}
