"""Times SciPy's operators, and jobs made of them, on its arrays and on Halley's Tensors."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from typing import Any

import halley as hl
import numpy as np
import scipy.sparse as sp
from suite import BenchmarkError
from suite.command import IsChosen, Measured, run_command
from suite.markdown import cell, table, versus
from suite.pages import Summary
from suite.timing import Reading, median_of, race

from like_scipy import calls, jobs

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


def _race(name: str, ours: Callable[[], Any], theirs: Callable[[], Any]) -> list[Reading]:
    found, expected = ours(), theirs()
    found = found.to_scipy() if isinstance(found, hl.Tensor) else found
    if found.dtype == bool:
        found, expected = found.astype(int), expected.astype(int)
    if not abs(found - expected).max() <= 1e-6 * abs(expected).max():
        raise BenchmarkError(f"{name}: the results disagree")
    return race(ours, theirs)


def _time_operators(is_chosen: IsChosen) -> tuple[str, Summary]:
    dice = np.random.default_rng(0)
    plain = {"x": dice.random(SIZE), "X": dice.random((SIZE, 8)), "mask": dice.random(SIZE) < 0.5}
    plain |= {name: dice.integers(SIZE, size=SIZE // 4) for name in "pq"}
    rows, speedups = {text: [f"`{text}`"] for text in filter(is_chosen, OPERATORS)}, {}
    for kind, first in ("grid", abs(_grid())), ("skewed", _skewed(0)):
        matrices = {"A": first, "B": _skewed(1), "D": _grid()}
        held = {name: hl.tensor(each) for name, each in matrices.items()}
        for text, row in rows.items():
            call = partial(eval, compile(text, text, "eval"))
            ours, theirs = _race(text, partial(call, plain | held), partial(call, plain | matrices))
            row += [cell(ours), *versus(ours, theirs)]
            speedups[f"`{text}`, {kind}"] = theirs.value / ours.value
    header = ["Operator", "Grid, ms", "SciPy", "Speed-up", "Skewed, ms", "SciPy", "Speed-up"]
    return table(header, list(rows.values())), Summary("Single operators", "SciPy", speedups)


def _time_jobs(is_chosen: IsChosen) -> tuple[str, Summary]:
    inputs = {
        "PageRank": (jobs.page_rank, _skewed(0)),
        "Conjugate gradients": (jobs.conjugate_gradients, _grid()),
        "TF-IDF": (jobs.tf_idf, (5 * _skewed(0)).ceil()),
    }
    rows, speedups = [], {}
    for name in filter(is_chosen, inputs):
        job, matrix = inputs[name]
        ours, theirs = _race(name, partial(job, hl.tensor(matrix)), partial(job, matrix))
        rows.append([name, cell(ours), *versus(ours, theirs)])
        speedups[name] = theirs.value / ours.value
    summary = Summary("Jobs written for SciPy", "SciPy", speedups)
    return table(["Job", "Halley, ms", "SciPy, ms", "Speed-up"], rows), summary


def _first_calls() -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        setting = os.environ | {"XDG_CACHE_HOME": folder, "HALLEY_CACHE": "1"}
        command = [sys.executable, "-m", "like_scipy.first_calls"]
        return [float(subprocess.check_output(command, env=setting)) for _ in range(2)]


def _measure(is_chosen: IsChosen) -> Measured:
    (whole, of_whole), (single, of_single) = _time_jobs(is_chosen), _time_operators(is_chosen)
    tables = [whole, single]
    if is_chosen("calls"):
        cold, warm = map(median_of, zip(*(_first_calls() for _ in range(5)), strict=True))
        tables += [
            calls.measure(_grid()),
            f"The jobs' first calls, on a small matrix, take {cell(cold)} ms with an empty cache "
            f"and {cell(warm)} ms with a warm one.",
        ]
    return tables, [of_whole, of_single]


if __name__ == "__main__":
    run_command("operators", ["SciPy"], _measure)
