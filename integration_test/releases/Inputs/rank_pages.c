/* Ranks the pages of a small web with graph.ta:
     halley examples/graph.ta --emit-lib -o libgraph.so
     cc -I. examples/rank_pages.c -L. -lgraph -o rank_pages
     LD_LIBRARY_PATH=. ./rank_pages */
#include "graph.h"

#include <stdio.h>

int main(void) {
  /* Page 0 links to 1 and 2, page 1 to 2, page 2 to 0, and page 3 to 2. */
  const int32_t rowStarts[] = {0, 2, 3, 4, 5}, columns[] = {1, 2, 2, 0, 2};
  const double ones[] = {1, 1, 1, 1, 1};
  const graph_csr_f64 links = {
      .size = {4, 4}, .pos1 = rowStarts, .crd1 = columns, .values = ones};

  graph_vec_f64 rank;
  int64_t steps;
  halley_error error;
  if (graph_pagerank(&links, 0.85, 1e-9, &rank, &steps, &error)) {
    fprintf(stderr, "%s\n", error.message);
    return 1;
  }
  int best = 0;
  for (int page = 1; page < rank.size[0]; ++page)
    if (rank.values[page] > rank.values[best])
      best = page;
  printf("best page: %d, with rank %.4f\n", best, rank.values[best]);
  graph_release(rank.owner);
  return 0;
}
