"""Figures and tables in Markdown, aligned so that they also read in a terminal."""

import math
from collections.abc import Sequence

from suite.timing import Reading


def table(header: Sequence[str], body: Sequence[Sequence[str]]) -> str:
    widths = [max(3, *map(len, column)) for column in zip(header, *body, strict=True)]
    lines = [header, ["-" * width for width in widths], *body]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def figure(value: float) -> str:
    """Round to three digits, with no exponent."""
    decimals = 2 - math.floor(math.log10(value)) if value else 0
    return f"{value:.{max(0, decimals)}f}"


def cell(reading: Reading) -> str:
    """Return a median with its spread."""
    spread = "" if reading.spread is None else f" ±{reading.spread / reading.value:.0%}"
    return figure(reading.value) + spread


def versus(ours: Reading, theirs: Reading, peer: str = "") -> list[str]:
    """Return the cells that follow Halley's time: the peer's, and the speed-up."""
    return [cell(theirs) + (peer and f" ({peer})"), f"{theirs.value / ours.value:.2f}"]
