"""Ranks the pages of a small web with pagerank.ta: python examples/rank_pages.py."""

from pathlib import Path

import halley as hl
import scipy.io

here = Path(__file__).parent
links = scipy.io.mmread(here / "data" / "links.mtx", spmatrix=False).tocsr()

web = hl.load(here / "pagerank.ta")
rank, steps = web.pagerank(links, damping=0.85)
print(f"best page: {rank.argmax()}, after {steps} steps")

# Single statements need no file.
source = hl.eval("source[j] = ARGMAX(rank[i] .* (A[i, j] / SUM(A[i, k])))", rank=rank, A=links)
print(f"most of its rank comes from page {source[rank.argmax()]}")
