"""Replaces the generated parts of the performance page, and its chart, with a run's results."""

import argparse
import sys
from pathlib import Path

from suite import ROOT, BenchmarkError, chart, tables
from suite.ratios import speedups
from suite.results import Results, load
from suite.rows import COMPLEX, INDEXING

_BEGIN, _END = "<!-- begin: {} by benchmarks/{} -->", "<!-- end: {} -->"


def replace_part(text: str, part: str, content: str, command: str = "report") -> str:
    """Put `content` between the markers of the `part` that `command` generates."""
    begin, end = _BEGIN.format(part, command), _END.format(part)
    before, _, rest = text.partition(begin)
    _, found, after = rest.partition(end)
    if not found:
        raise BenchmarkError(f"the page needs the lines {begin} and {end}")
    return f"{before}{begin}\n\n{content}\n\n{end}{after}"


def record(command: str, content: str) -> None:
    """Replace the part of docs/performance.md that `benchmarks/COMMAND` generates."""
    page = ROOT / "docs/performance.md"
    page.write_text(replace_part(page.read_text(), f"{command}, generated", content, command))


def _update(page: Path, results: Results) -> None:
    """Replace the parts that the run measured. Indexing and complex rows each have their own."""
    if fault := next(results.disagreements(), None):
        raise BenchmarkError(fault)
    if not any(speedups(results, section) for section in ("kernels", INDEXING, COMPLEX)):
        raise BenchmarkError("the results compare no kernel, indexing or complex row with a peer")
    text, image = page.read_text(), page.with_suffix(".svg")
    for section in (INDEXING, COMPLEX):
        own, results = results.split(section)
        if speedups(own, section):
            text = replace_part(text, f"{section}, generated", tables.section_page(own, section))
    if speedups(results, "kernels"):
        text = replace_part(text, "generated", tables.page(results, image.name))
        image.write_text(chart.svg(results))
    page.write_text(text)


def main() -> int:
    """Update the page, and return the exit status."""
    parser = argparse.ArgumentParser(description=__doc__)
    default = ROOT / "build/benchmarks/results.tsv"
    parser.add_argument("results", nargs="?", type=Path, default=default, help="what run saved")
    parser.add_argument("--page", type=Path, default=ROOT / "docs/performance.md")
    options = parser.parse_args()
    try:
        _update(options.page, load(options.results))
    except (BenchmarkError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0
