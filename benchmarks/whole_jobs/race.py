"""Times factorisations, decompositions and files, beside NumPy, SciPy, pandas and TensorLy."""

import argparse
import os
import re
import tempfile
from datetime import date
from importlib.metadata import version

from suite import ROOT, BenchmarkError
from suite.report import record
from suite.setting import processor
from suite.tables import figure, table
from suite.turns import ROUNDS, THREADS, best_ms

from whole_jobs.rows import ROWS

TOLERANCE = 1e-7


def _race(job: str, peer: str) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        ours, theirs = ROWS[job, peer]()
        expected = theirs()
        if not abs(ours() - expected).max() <= TOLERANCE * abs(expected).max():
            raise BenchmarkError(f"{job}: the results disagree")
        turns = [(best_ms(ours), best_ms(theirs)) for _ in range(ROUNDS)]
        os.chdir(ROOT)
    our_ms, their_ms = map(min, zip(*turns, strict=True))
    return [job, peer, figure(our_ms), figure(their_ms), f"{their_ms / our_ms:.2f}"]


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(prog="benchmarks/jobs", description=__doc__)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("regex", nargs="?", default="", help="run only the rows that match")
    choice.add_argument("--report", action="store_true", help="also update docs/performance.md")
    options = parser.parse_args()
    rows = [_race(job, peer) for job, peer in ROWS if re.search(options.regex, job)]
    peers = ", ".join(
        f"{name} {version(name)}" for name in ("NumPy", "SciPy", "pandas", "TensorLy")
    )
    facts = (
        f"- Date: {date.today()}\n- Machine: {processor()}\n- Threads: {THREADS}\n- Peers: {peers}"
    )
    print(
        report := f"{facts}\n\n"
        + table(["Job", "Peer", "Halley, ms", "Peer, ms", "Speed-up"], rows)
    )
    if options.report:
        record("jobs", f"### Solvers and files\n\n{report}")


if __name__ == "__main__":
    main()
