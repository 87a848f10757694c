"""Turns readings into ratios, and holds those against the targets."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import geometric_mean

from suite.results import C_LOOP, FIRST_TIME, HALLEY, TUNED, Results
from suite.rows import COMPLEX, HEADLINE, INDEXING, NEIGHBOURS, REPEATED, WIDER, Row, standard_rows

Sides = Mapping[str, float]


def best_peer(sides: Sides, *, tuned: bool = False) -> str | None:
    """Name the fastest peer. With `tuned`, each peer has its better allocator."""
    own = (HALLEY, FIRST_TIME, C_LOOP)
    peers = [s for s in sides if s not in own and (tuned or not s.endswith(TUNED))]
    return min(peers, key=sides.__getitem__, default=None)


def fastest_of(library: str, sides: Sides) -> float | None:
    """Return the best time among a library's ways and allocators."""
    return min((ms for side, ms in sides.items() if side.startswith(library)), default=None)


def speedups(results: Results, section: str, *, tuned: bool = False) -> dict[Row, float]:
    """Return how many times as fast as its best peer Halley is, on each row that has one."""
    return {
        row: sides[peer] / sides[HALLEY]
        for row, sides in results.section(section).items()
        if (peer := best_peer(sides, tuned=tuned))
    }


@dataclass(frozen=True)
class Target:
    """A bound on one figure that sums up some rows."""

    measure: str
    ratios: Sequence[float]
    rows_in_full_run: int
    summary: Callable[[Sequence[float]], float]
    bound: float
    at_most: bool = False

    @property
    def value(self) -> float:
        """The figure."""
        return self.summary(self.ratios)

    @property
    def verdict(self) -> str:
        """Whether the bound holds, and on how many rows if some were left out."""
        met = self.value <= self.bound if self.at_most else self.value >= self.bound
        word = "met" if met else "**missed**"
        if len(self.ratios) < self.rows_in_full_run:
            return f"{word} on {len(self.ratios)} of {self.rows_in_full_run} rows"
        return word


def _headline_targets(results: Results) -> Iterator[Target]:
    def among(
        ratios: Mapping[Row, float], wanted: Callable[[Row], bool]
    ) -> tuple[list[float], int]:
        return [r for row, r in ratios.items() if wanted(row)], sum(map(wanted, standard_rows()))

    def is_headline(row: Row) -> bool:
        return row.section == "kernels" and row.kernel in HEADLINE

    once, again = (speedups(results, section, tuned=True) for section in ("kernels", REPEATED))
    six = among(once, is_headline)
    yield Target("Six kernels on five matrices, geometric mean", *six, geometric_mean, 2)
    wider = among(once, lambda row: is_headline(row) and row.input in WIDER)
    yield Target(f"The same on {', '.join(WIDER)} alone", *wider, geometric_mean, 1.8)
    yield Target("The worst of the six kernels' rows", *six, min, 0.95)

    def assembles(row: Row) -> bool:
        return row.section == REPEATED and row.kernel != "spmv"

    spmv = among(again, lambda row: row.section == REPEATED and row.kernel == "spmv")
    yield Target("Repeated spmv, against inspected MKL", *spmv, geometric_mean, 1.2)
    gains = {row: s[FIRST_TIME] / s[HALLEY] for row, s in results.section(REPEATED).items()}
    measure = "The other repeated rows, against the first time"
    yield Target(measure, *among(gains, assembles), geometric_mean, 2.5)
    yield Target("The worst of those, against a two-phase peer", *among(again, assembles), min, 1)


def _every_target(results: Results) -> Iterator[Target]:
    def ahead(section: str, *, tuned: bool = False) -> tuple[list[float], int]:
        count = sum(row.section == section for row in standard_rows())
        return list(speedups(results, section, tuned=tuned).values()), count

    def latency(kernel: str) -> list[float]:
        return [r for row, r in speedups(results, "compile").items() if row.kernel == kernel]

    stock, tuned = ahead("kernels"), ahead("kernels", tuned=True)
    yield from _headline_targets(results)
    yield Target("All kernels, geometric mean", *tuned, geometric_mean, 1.7)
    yield Target("The same, against peers with stock malloc", *stock, geometric_mean, 3)
    yield Target("The worst kernel, against the best stock peer", *stock, min, 0.8)
    yield Target("The worst whole program, against its best peer", *ahead("programs"), min, 1)
    yield Target("The worst dense contraction, against NumPy", *ahead("dense"), min, 0.9)
    yield Target("A whole small run, against the SciPy script", latency("small_run"), 1, min, 2)
    example = latency("longest_example")
    yield Target("Compiling the longest example, against that script", example, 1, min, 1)

    peaks = [sides[HALLEY] / sides["tensor"] for sides in results.section("memory").values()]
    count = sum(row.section == "memory" for row in standard_rows())
    yield Target("Peak memory of a read, over the tensor's", peaks, count, max, 3, at_most=True)
    neighbours = results.section("neighbours").items()
    for bound, kind in ((2, "neighbour"), (3, "COO or transposed neighbour")):
        slow = [s[HALLEY] / s["named"] for row, s in neighbours if NEIGHBOURS[row.kernel] == bound]
        count = sum(NEIGHBOURS.get(row.kernel) == bound for row in standard_rows())
        measure = f"The slowest {kind}'s time, over its named kernel's"
        yield Target(measure, slow, count, max, bound, at_most=True)

    indexing = ahead(INDEXING)
    yield Target("Indexing, geometric mean, against the best peer", *indexing, geometric_mean, 2)
    yield Target("The worst indexing row, against its best peer", *indexing, min, 0.8)
    loops = [s[C_LOOP] / s[HALLEY] for s in results.section(INDEXING).values() if C_LOOP in s]
    yield Target("The stencil, against the C loop", loops, 1, min, 0.8)

    count, rows = ahead(COMPLEX)[1], results.section(COMPLEX).values()
    for name, least in (("MKL", 0.9), ("SciPy", 1.0)):
        gains = [ms / s[HALLEY] for s in rows if (ms := fastest_of(name.lower(), s))]
        yield Target(f"The worst complex row, against {name}", gains, count, min, least)


def targets(results: Results) -> list[Target]:
    """Return the targets that the run has something to say about."""
    return [target for target in _every_target(results) if target.ratios]
