"""Puts results into the manual: tables on one page, and their summaries on another."""

import re
from collections.abc import Mapping
from statistics import geometric_mean
from typing import NamedTuple

from suite import ROOT, BenchmarkError
from suite.markdown import table

OVERVIEW, MEASUREMENTS = ROOT / "docs/performance.md", ROOT / "docs/measurements.md"
_HEADER = ["Work", "Against", "Mean", "Best", "Worst", "Slower in"]


class Summary(NamedTuple):
    """A line of the overview, from the speed-up of each row of a table."""

    work: str
    against: str
    speedups: Mapping[str, float]

    def cells(self) -> list[str]:
        """Return what stands under `_HEADER`."""
        ratios = self.speedups.values()
        worst = min(self.speedups, key=self.speedups.__getitem__)
        return [
            self.work,
            self.against,
            f"{geometric_mean(ratios):.2f}",
            f"{max(ratios):.2f}",
            f"{min(ratios):.2f}: {worst}",
            f"{sum(round(ratio, 2) < 1 for ratio in ratios)} of {len(ratios)}",
        ]


class Report(NamedTuple):
    """The text of each part of the page of measurements, by its marker's name, and summaries."""

    parts: Mapping[str, str]
    summaries: list[Summary]

    def __str__(self) -> str:
        """Return it all, for a terminal."""
        lines = [summary.cells() for summary in self.summaries if summary.speedups]
        return "\n\n".join([*self.parts.values(), table(_HEADER, lines)])

    def publish(self) -> None:
        """Replace the pages' figures with these."""
        overview, tables = OVERVIEW.read_text(), MEASUREMENTS.read_text()
        for name, text in self.parts.items():
            begin, end = f"<!-- generated: {name} -->", "<!-- end -->"
            tables = _replace(tables, f"(?s){begin}.*?{end}", f"{begin}\n\n{text}\n\n{end}")
        for summary in self.summaries:
            # The page links the first cell to its table.
            rest = f" | {' | '.join(summary.cells()[1:])} |"
            overview = _replace(overview, rf"(\| \[{summary.work}\]\(.*?\)).*", rf"\1{rest}")
        OVERVIEW.write_text(overview)
        MEASUREMENTS.write_text(tables)


def _replace(text: str, pattern: str, replacement: str) -> str:
    text, count = re.subn(pattern, replacement, text, count=1)
    if not count:
        raise BenchmarkError(f"the manual has no place that matches {pattern}")
    return text
