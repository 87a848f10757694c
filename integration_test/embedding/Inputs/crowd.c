/* Prints the state of the process after a call on 1,500 threads. */
#include "unit.h"

#include <stdio.h>

int main(void) {
  double sum;
  unit_set_threads(1500);
  if (unit_total(&sum, 0))
    return 1;
  FILE *status = fopen("/proc/self/status", "r");
  for (char line[256]; fgets(line, sizeof line, status);)
    fputs(line, stdout);
  return fclose(status);
}
