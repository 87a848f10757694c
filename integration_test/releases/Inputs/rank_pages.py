"""Ranks the pages of a small web with graph.ta: python examples/rank_pages.py."""

from pathlib import Path

import halley as hl
import scipy.io

here = Path(__file__).parent
links = scipy.io.mmread(here / "data" / "links.mtx", spmatrix=False).tocsr()

graph = hl.load(here / "graph.ta")
rank, steps = graph.pagerank(links, damping=0.85)
print(f"best page: {rank.argmax()}, after {steps} steps")

# Single statements need no file.
source = hl.eval("source[j] = ARGMAX(rank[i] .* P[i, j])", rank=rank, P=graph.transitions(links))
print(f"most of its rank comes from page {source[rank.argmax()]}")
