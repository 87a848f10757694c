#include "tally.h"

#include <stdio.h>

static void printValues(const char *label, const int64_t *values) {
  printf("%s %d %d %d", label, (int)values[0], (int)values[1], (int)values[2]);
}

int main(void) {
  int64_t counts[] = {1, 0, 1}, bins[] = {2, 0, 2, 0};
  tally_vec_i64 count = {.size = {3}, .values = counts}, totals;
  tally_vec_i64 bin = {.size = {4}, .values = bins};
  halley_error error;
  if (tally_totals(&count, &bin, &totals, &error) != HALLEY_OK)
    return 1;
  printValues("totals", totals.values);
  printValues(", given", counts);
  tally_release(totals.owner);

  bins[3] = 3;
  if (tally_totals(&count, &bin, &totals, &error) != HALLEY_FAULT)
    return 1;
  printf("\n%s\n", error.message);
  printValues("given", counts);
  return 0;
}
