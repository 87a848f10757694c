"""Turns readings into speed-ups."""

from collections.abc import Iterator

from suite.pages import Summary
from suite.results import C_LOOP, FIRST_TIME, HALLEY, TUNED, Results, Sides
from suite.rows import COMPLEX, HEADLINE, INDEXING, REPEATED, Row


def best_peer(sides: Sides, library: str = "", *, tuned: bool = True) -> str | None:
    """Name the fastest peer, or way of one `library`. With `tuned`, with its better allocator."""
    peers = [
        side
        for side in sides
        if side not in (HALLEY, FIRST_TIME, C_LOOP)
        and side.startswith(library)
        and (tuned or not side.endswith(TUNED))
    ]
    return min(peers, key=lambda side: sides[side].value, default=None)


def speedups(
    results: Results, section: str, library: str = "", *, tuned: bool = True
) -> dict[Row, float]:
    """Return how many times as fast as its best peer Halley is, on each row that has one."""
    return {
        row: sides[peer].value / sides[HALLEY].value
        for row, sides in results.section(section).items()
        if (peer := best_peer(sides, library, tuned=tuned))
    }


def summaries(results: Results) -> Iterator[Summary]:
    """Yield the overview's lines."""
    kernels = speedups(results, "kernels")
    six = {row: ratio for row, ratio in kernels.items() if row.kernel in HEADLINE}
    others = {row: ratio for row, ratio in kernels.items() if row not in six}
    gains = {
        row: sides[FIRST_TIME].value / sides[HALLEY].value
        for row, sides in results.section(REPEATED).items()
        if row.kernel != "spmv"
    }
    best = "The best of MKL, GraphBLAS, Eigen and SciPy"
    for work, against, ratios in (
        ("Six common kernels", best, six),
        ("Other kernels", "The same", others),
        ("Repeated assembly", "Halley's own first time", gains),
        ("Repeated kernels", "MKL's or NumPy's two phases", speedups(results, REPEATED)),
        ("Whole programs", "The better of GraphBLAS and SciPy", speedups(results, "programs")),
        ("Dense contractions", "NumPy", speedups(results, "dense")),
        ("Indexing", "NumPy, SciPy, PyAMG or sparse_dot_topn", speedups(results, INDEXING)),
        ("Complex products", "MKL", speedups(results, COMPLEX, "mkl")),
    ):
        yield Summary(work, against, {f"`{r.kernel}`, {r.input}": x for r, x in ratios.items()})
