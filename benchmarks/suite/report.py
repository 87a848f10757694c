"""Replaces the generated parts of the performance page, and its chart, with a run's results."""

import argparse
import sys
from pathlib import Path

from suite import ROOT, BenchmarkError, chart, tables
from suite.ratios import speedups
from suite.results import Results, load
from suite.rows import INDEXING

_BEGIN, _END = "<!-- begin: {} by benchmarks/{} -->", "<!-- end: {} -->"


def replace_part(text: str, part: str, content: str, command: str = "report") -> str:
    """Put `content` between the markers of the `part` that `command` generates."""
    begin, end = _BEGIN.format(part, command), _END.format(part)
    before, _, rest = text.partition(begin)
    _, found, after = rest.partition(end)
    if not found:
        raise BenchmarkError(f"the page needs the lines {begin} and {end}")
    return f"{before}{begin}\n\n{content}\n\n{end}{after}"


def _update(page: Path, results: Results) -> None:
    """Replace the parts that the run measured: the indexing section, the others, or both."""
    if fault := next(results.disagreements(), None):
        raise BenchmarkError(fault)
    if not speedups(results, "kernels") and not speedups(results, INDEXING):
        raise BenchmarkError("the results compare no kernel and no indexing row with a peer")
    indexing, others = results.split(INDEXING)
    text, image = page.read_text(), page.with_suffix(".svg")
    if speedups(indexing, INDEXING):
        text = replace_part(text, "indexing, generated", tables.indexing_page(indexing))
    if speedups(others, "kernels"):
        text = replace_part(text, "generated", tables.page(others, image.name))
        image.write_text(chart.svg(others))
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
