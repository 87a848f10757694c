"""Times factorisations, decompositions and files, beside NumPy, SciPy, pandas and TensorLy."""

import os
import tempfile

from suite import ROOT, BenchmarkError
from suite.command import IsChosen, Measured, run_command
from suite.markdown import cell, table, versus
from suite.pages import Summary
from suite.timing import Reading, race

from whole_jobs.rows import ROWS

TOLERANCE = 1e-7


def _race(job: str, peer: str) -> list[Reading]:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        ours, theirs = ROWS[job, peer]()
        expected = theirs()
        if not abs(ours() - expected).max() <= TOLERANCE * abs(expected).max():
            raise BenchmarkError(f"{job}: the results disagree")
        times = race(ours, theirs)
        os.chdir(ROOT)
    return times


def _measure(is_chosen: IsChosen) -> Measured:
    rows, speedups = [], {}
    for job, peer in ROWS:
        if is_chosen(job):
            ours, theirs = _race(job, peer)
            rows.append([job, cell(ours), *versus(ours, theirs, peer)])
            speedups[job] = theirs.value / ours.value
    summary = Summary("Solvers and files", "NumPy, SciPy, TensorLy or pandas", speedups)
    return [table(["Job", "Halley, ms", "Peer, ms", "Speed-up"], rows)], [summary]


if __name__ == "__main__":
    run_command("jobs", ["NumPy", "SciPy", "pandas", "TensorLy"], _measure)
