"""The command line of the benchmarks that are Python programs."""

import argparse
import re
import sys
from collections.abc import Callable, Sequence
from datetime import date
from importlib.metadata import version

from suite import BenchmarkError
from suite.pages import Report, Summary
from suite.setting import processor

IsChosen = Callable[[str], object]
Measured = tuple[list[str], list[Summary]]


def run_command(name: str, peers: Sequence[str], measure: Callable[[IsChosen], Measured]) -> None:
    """Print the tables and summaries that `measure` makes of the chosen rows."""
    about = sys.modules[measure.__module__].__doc__
    parser = argparse.ArgumentParser(prog=f"benchmarks/{name}", description=about)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("regex", nargs="?", default="", help="run only the rows that match")
    choice.add_argument("--report", action="store_true", help="also update the manual's figures")
    options = parser.parse_args()
    releases = "".join(f", {peer} {version(peer)}" for peer in peers)
    facts = f"Measured on {date.today()}: {processor()}{releases}."
    try:
        tables, summaries = measure(re.compile(options.regex).search)
        print(report := Report({name: "\n\n".join([*tables, facts])}, summaries))
        if options.report:
            report.publish()
    except BenchmarkError as error:
        sys.exit(f"error: {error}")
