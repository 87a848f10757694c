/* Ranks the pages of a small web with pagerank.ta:
     halley examples/pagerank.ta --emit-lib -o libweb.so
     cc -I. examples/rank_pages.c -L. -lweb -o rank_pages
     LD_LIBRARY_PATH=. ./rank_pages */
#include "web.h"

#include <stdio.h>

int main(void) {
  /* Page 2 links to 0, page 0 to 1, and pages 0, 1 and 3 to 2. */
  const int32_t columnStarts[] = {0, 1, 2, 5, 5}, rows[] = {2, 0, 0, 1, 3};
  const double ones[] = {1, 1, 1, 1, 1};
  const web_csc_f64 links = {
      .size = {4, 4}, .pos1 = columnStarts, .crd1 = rows, .values = ones};

  web_vec_f64 rank;
  int64_t steps;
  halley_error error;
  if (web_pagerank(&links, 0.85, 1e-9, &rank, &steps, &error)) {
    fprintf(stderr, "%s\n", error.message);
    return 1;
  }
  int best = 0;
  for (int page = 1; page < rank.size[0]; ++page)
    if (rank.values[page] > rank.values[best])
      best = page;
  printf("best page: %d, with rank %.4f\n", best, rank.values[best]);
  web_release(rank.owner);
  return 0;
}
