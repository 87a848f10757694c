"""Lays out the results of benchmarks/run, a table for each section."""

from collections.abc import Callable

from suite.markdown import cell, table, versus
from suite.pages import Report
from suite.ratios import best_peer, summaries
from suite.results import C_LOOP, FIRST_TIME, HALLEY, TUNED, Results, Sides
from suite.rows import COMPLEX, INDEXING, REPEATED


def _against(sides: Sides, side: str | None, *, is_named: bool = False) -> list[str]:
    if not side or side not in sides:
        return ["", ""]
    return versus(sides[HALLEY], sides[side], side.removesuffix(TUNED) if is_named else "")


def _best(sides: Sides) -> list[str]:
    return _against(sides, best_peer(sides), is_named=True)


def _kernel(sides: Sides) -> list[str]:
    return _best(sides) + _against(sides, best_peer(sides, tuned=False))[1:]


def _complex(sides: Sides) -> list[str]:
    return _against(sides, best_peer(sides, "mkl")) + _against(sides, best_peer(sides, "scipy"))


def _memory(sides: Sides) -> list[str]:
    ratio = sides[HALLEY].value / sides["tensor"].value
    return [cell(sides["idle"]), cell(sides["tensor"]), f"{ratio:.2f}"]


_VERSUS = "Halley, ms|Best peer, ms|Speed-up"
_LAYOUTS: dict[str, tuple[str, Callable[[Sides], list[str]]]] = {
    "kernels": (f"{_VERSUS}|With stock malloc", _kernel),
    REPEATED: (
        "Halley, ms|The first time, ms|Speed-up|Two-phase peer, ms|Speed-up",
        lambda sides: _against(sides, FIRST_TIME) + _best(sides),
    ),
    "neighbours": ("Halley, ms|Plain kernel, ms|Speed-up", lambda sides: _against(sides, "named")),
    "programs": (_VERSUS, _best),
    "dense": (_VERSUS, _best),
    "threads": ("All threads, ms|One thread, ms|Speed-up", lambda s: _against(s, "one-thread")),
    "memory": ("Peak, MiB|On a tiny file, MiB|Tensor, MiB|Peak / tensor", _memory),
    "compile": (_VERSUS, _best),
    INDEXING: (f"{_VERSUS}|C loop, ms|Speed-up", lambda s: _best(s) + _against(s, C_LOOP)),
    COMPLEX: ("Halley, ms|MKL, ms|Speed-up|SciPy, ms|Speed-up", _complex),
}


def report(results: Results) -> Report:
    """Return the facts of the run, the sections that it measured, and their summaries."""
    parts = {"run": "\n".join(f"- {name}: {fact}" for name, fact in results.facts.items())}
    for section, (columns, cells) in _LAYOUTS.items():
        body = [
            [row.kernel, row.input, cell(sides[HALLEY]), *cells(sides)]
            for row, sides in results.section(section).items()
        ]
        if body:
            parts[section] = table([section.title(), "Input", *columns.split("|")], body)
    return Report(parts, list(summaries(results)))
