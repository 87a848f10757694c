"""Lays a run's results out as Markdown tables, aligned so that they also read in a terminal."""

import math
from collections.abc import Callable, Iterator, Sequence

from suite.ratios import Sides, best_peer, fastest_of, speedups, targets
from suite.results import C_LOOP, FIRST_TIME, HALLEY, TUNED, Results
from suite.rows import COMPLEX, INDEXING, NEIGHBOURS, REPEATED, Row


def table(header: Sequence[str], body: Sequence[Sequence[str]]) -> str:
    widths = [max(3, *map(len, column)) for column in zip(header, *body, strict=True)]
    lines = [header, ["-" * width for width in widths], *body]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def figure(value: float) -> str:
    """Round to three digits, with no exponent."""
    decimals = 2 - math.floor(math.log10(value)) if value else 0
    return f"{value:.{max(0, decimals)}f}"


def _against(sides: Sides, *, tuned: bool = False) -> list[str]:
    peer = best_peer(sides, tuned=tuned)
    if not peer:
        return ["", ""]
    ms = sides[peer]
    return [f"{figure(ms)} ({peer.removesuffix(TUNED)})", f"{ms / sides[HALLEY]:.2f}"]


def _kernel(_: Row, sides: Sides) -> list[str]:
    return _against(sides, tuned=True) + _against(sides)


def _repeated(_: Row, sides: Sides) -> list[str]:
    first = sides[FIRST_TIME]
    return [figure(first), f"{first / sides[HALLEY]:.2f}", *_against(sides, tuned=True)]


def _program(_: Row, sides: Sides) -> list[str]:
    return _against(sides)


def _indexing(_: Row, sides: Sides) -> list[str]:
    ms = sides.get(C_LOOP)
    return _against(sides) + ([figure(ms), f"{ms / sides[HALLEY]:.2f}"] if ms else ["", ""])


def _neighbour(row: Row, sides: Sides) -> list[str]:
    ratio, bound = sides[HALLEY] / sides["named"], NEIGHBOURS[row.kernel]
    verdict = "" if ratio <= bound else ", **missed**"
    return [figure(sides["named"]), f"{ratio:.2f}", f"{bound}{verdict}"]


def _threads(_: Row, sides: Sides) -> list[str]:
    return [figure(sides["one-thread"]), f"{sides['one-thread'] / sides[HALLEY]:.2f}"]


def _memory(_: Row, sides: Sides) -> list[str]:
    ratio = sides[HALLEY] / sides["tensor"]
    return [figure(sides["idle"]), figure(sides["tensor"]), f"{ratio:.2f}"]


def _complex(_: Row, sides: Sides) -> list[str]:
    cells = []
    for library in ("mkl", "scipy"):
        ms = fastest_of(library, sides)
        cells += [figure(ms), f"{ms / sides[HALLEY]:.2f}"] if ms else ["", ""]
    return cells


_VERSUS = "Halley, ms|Best peer, ms|Speed-up"
_LAYOUTS: dict[str, tuple[str, str, Callable[[Row, Sides], list[str]]]] = {
    "kernels": (
        "Kernels",
        "Halley, ms|Best peer, ms|Speed-up|Best with stock malloc, ms|Speed-up",
        _kernel,
    ),
    REPEATED: (
        "Repeated on the same patterns",
        "Halley, ms|The first time, ms|Speed-up|Two-phase peer, ms|Speed-up",
        _repeated,
    ),
    "neighbours": ("Neighbours", "Halley, ms|Named kernel, ms|Time ratio|Limit", _neighbour),
    "programs": ("Whole programs", _VERSUS, _program),
    "dense": ("Dense contractions", _VERSUS, _program),
    "threads": ("Threads", "All threads, ms|One thread, ms|Speed-up", _threads),
    "memory": ("Peak memory", "Peak, MiB|On a tiny file, MiB|Tensor, MiB|Peak / tensor", _memory),
    "compile": ("Start-up and compilation", _VERSUS, _program),
    INDEXING: ("Indexing", f"{_VERSUS}|C loop, ms|Speed-up", _indexing),
    COMPLEX: ("Complex numbers", "Halley, ms|MKL, ms|Speed-up|SciPy, ms|Speed-up", _complex),
}


def _sections(results: Results) -> Iterator[str]:
    for section, (title, columns, cells) in _LAYOUTS.items():
        body = [
            [row.kernel, row.input, figure(sides[HALLEY]), *cells(row, sides)]
            for row, sides in results.section(section).items()
        ]
        if body:
            yield f"### {title}\n\n" + table(["Row", "Input", *columns.split("|")], body)


def _losses(results: Results) -> Iterator[str]:
    body = []
    for section in ("kernels", REPEATED, "programs", "dense", "compile"):
        for row, ratio in speedups(results, section, tuned=True).items():
            if ratio < 1:
                body.append([*row, f"{ratio:.2f}"])
    if body:
        yield "### Where Halley loses\n\n" + table(["Section", "Row", "Input", "Speed-up"], body)


def _targets(results: Results, title: str = "Targets") -> Iterator[str]:
    body = [
        [
            t.measure,
            f"{t.value:.2f}",
            f"{t.bound:g} or {'less' if t.at_most else 'more'}",
            t.verdict,
        ]
        for t in targets(results)
    ]
    if body:
        yield f"### {title}\n\n" + table(["Measure", "Ratio", "Target", "Verdict"], body)


def _facts(results: Results) -> str:
    return "\n".join(f"- {name}: {fact}" for name, fact in results.facts.items())


def markdown(results: Results) -> str:
    """Return the tables for a terminal, with the summary last."""
    return "\n\n".join(
        [_facts(results), *_sections(results), *_losses(results), *_targets(results)]
    )


def page(results: Results, chart: str) -> str:
    """Return the tables for a page, with the summary and the image `chart` first."""
    image = f"![Halley's speed-up over the best peer on each kernel]({chart})"
    parts = [_facts(results), *_targets(results), image, *_losses(results), *_sections(results)]
    return "\n\n".join(parts)


def section_page(results: Results, section: str) -> str:
    """Return a section that is run apart, with the facts of its own run."""
    parts = [
        *_sections(results),
        _facts(results),
        *_targets(results, f"Targets for {section} rows"),
    ]
    return "\n\n".join(parts)
