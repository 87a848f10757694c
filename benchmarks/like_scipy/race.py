"""Times SciPy's operators, and jobs made of them, on its arrays and on Halley's Tensors."""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from datetime import date
from functools import partial
from typing import Any

import halley as hl
import numpy as np
import scipy
import scipy.sparse as sp
from suite import BenchmarkError
from suite.report import record
from suite.setting import processor
from suite.tables import figure, table
from suite.turns import ROUNDS, THREADS, best_ms

from like_scipy import jobs

SIDE, ENTRIES = 1000, 5_000_000
SIZE = SIDE**2
OPERATORS = [
    "A @ x",
    "x @ A",
    "A @ X",
    "A @ D",
    "A + B",
    "A - B",
    "A * B",
    "2 * A",
    "A / 2",
    "A * x",
    "-A",
    "A ** 2",
    "abs(A)",
    "A.sqrt()",
    "A.maximum(B)",
    "A > 0.5",
    "A != B",
    "A.T",
    "A.tocsc()",
    "A.astype('f4')",
    "A.reshape(500_000, -1)",
    "A.sum()",
    "A.sum(0)",
    "A.sum(1)",
    "A.mean(0)",
    "A.max()",
    "A.max(0)",
    "A.min(1)",
    "A.diagonal()",
    "A[500, 500]",
    "A[500]",
    "A[:, 500]",
    "A[1000:500_000]",
    "A[:, 1000:500_000]",
    "A[::2, ::3]",
    "A[::-1]",
    "A[p]",
    "A[:, p]",
    "A[p, q]",
    "A[mask]",
    "A[:, mask]",
]


def _grid() -> Any:
    line = sp.diags_array([-1.0, 2.5, -1.0], offsets=[-1, 0, 1], shape=(SIDE, SIDE))
    return sp.csr_array(sp.kronsum(line, line))


def _skewed(seed: int) -> Any:
    """Return a graph with hubs, or counts of words of which a few are common."""
    dice = np.random.default_rng(seed)
    rows, columns = (dice.random((2, ENTRIES)) ** [[1.5], [3]] * SIZE).astype(np.int32)
    return sp.csr_array((dice.random(ENTRIES), (rows, columns)), shape=(SIZE, SIZE))


def _race(name: str, ours: Callable[[], Any], theirs: Callable[[], Any]) -> tuple[float, float]:
    found, expected = ours(), theirs()
    found = found.to_scipy() if isinstance(found, hl.Tensor) else found
    if found.dtype == bool:
        found, expected = found.astype(int), expected.astype(int)
    if not abs(found - expected).max() <= 1e-6 * abs(expected).max():
        raise BenchmarkError(f"{name}: the results disagree")
    turns = [(best_ms(ours), best_ms(theirs)) for _ in range(ROUNDS)]
    return min(each for each, _ in turns), min(each for _, each in turns)


def _cells(times: tuple[float, float]) -> list[str]:
    return [figure(times[0]), f"{times[1] / times[0]:.2f}"]


def _time_operators(regex: str) -> str:
    dice = np.random.default_rng(0)
    plain = {"x": dice.random(SIZE), "X": dice.random((SIZE, 8)), "mask": dice.random(SIZE) < 0.5}
    plain |= {name: dice.integers(SIZE, size=SIZE // 4) for name in "pq"}
    rows = {text: [f"`{text}`"] for text in OPERATORS if re.search(regex, text)}
    for first in abs(_grid()), _skewed(0):
        matrices = {"A": first, "B": _skewed(1), "D": _grid()}
        held = {name: hl.tensor(each) for name, each in matrices.items()}
        for text, row in rows.items():
            call = partial(eval, compile(text, text, "eval"))
            row += _cells(_race(text, partial(call, plain | held), partial(call, plain | matrices)))
    heads = ["Operator", "Grid, ms", "Speed-up", "Skewed, ms", "Speed-up"]
    return table(heads, list(rows.values()))


def _time_jobs() -> str:
    inputs = {
        "PageRank": (jobs.page_rank, _skewed(0)),
        "Conjugate gradients": (jobs.conjugate_gradients, _grid()),
        "TF-IDF": (jobs.tf_idf, (5 * _skewed(0)).ceil()),
    }
    times = {
        name: _race(name, partial(job, hl.tensor(matrix)), partial(job, matrix))
        for name, (job, matrix) in inputs.items()
    }
    mean = statistics.geometric_mean(theirs / ours for ours, theirs in times.values())
    rows = [[name, *_cells(each)] for name, each in times.items()]
    return table(["Job", "Halley, ms", "Speed-up"], [*rows, ["Geometric mean", "", f"{mean:.2f}"]])


def _time_first_calls() -> str:
    with tempfile.TemporaryDirectory() as folder:
        setting = os.environ | {"XDG_CACHE_HOME": folder, "HALLEY_CACHE": "1"}
        command = [sys.executable, "-m", "like_scipy.first_calls"]
        cold, warm = (float(subprocess.check_output(command, env=setting)) for _ in range(2))
    return (
        f"The first calls of those jobs, on a small matrix, take {figure(cold)} ms with an empty "
        f"cache and {figure(warm)} ms with a warm one."
    )


def main() -> None:
    """Print the tables."""
    parser = argparse.ArgumentParser(prog="benchmarks/operators", description=__doc__)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("regex", nargs="?", default="", help="run only the operators that match")
    choice.add_argument("--report", action="store_true", help="also update docs/performance.md")
    options = parser.parse_args()
    if options.regex:
        print(_time_operators(options.regex))
        return
    facts = (
        f"- Date: {date.today()}\n- Machine: {processor()}\n- Threads: {THREADS}\n"
        f"- Peer: SciPy {scipy.__version__}"
    )
    print(report := "\n\n".join([facts, _time_jobs(), _time_first_calls(), _time_operators("")]))
    if options.report:
        record("operators", f"### Code written for SciPy\n\n{report}")


if __name__ == "__main__":
    main()
