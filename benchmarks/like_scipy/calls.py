"""What it costs to call Halley from Python: on a tiny matrix, and on a large one."""

import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import halley as hl
import numpy as np
import scipy.sparse as sp
from suite import ROOT
from suite.halley_programs import PROGRAMS
from suite.markdown import cell, table, versus
from suite.program import read_times
from suite.timing import TURN_SECONDS, Reading, alternate, one_turn, race

SPMV = PROGRAMS["spmv"]


def _program_turn(matrix: Path) -> list[float]:
    command: list[str | Path] = [ROOT / "build/bin/halley", "-", matrix]
    output = subprocess.check_output(command, input=SPMV.source(TURN_SECONDS), text=True)
    return read_times(output)[0]


def _races(large: Any) -> Iterator[tuple[str, str, list[Reading]]]:
    step = hl.compile(SPMV.timed)
    a, x = sp.random_array((8, 8), density=0.3, format="csr", rng=0), np.ones(8)
    yield "`hl.einsum`, 8 x 8", "SciPy", race(lambda: hl.einsum("ij,j->i", a, x), lambda: a @ x)
    yield "A compiled statement, 8 x 8", "SciPy", race(lambda: step(A=a, x=x), lambda: a @ x)
    x = np.random.default_rng(0).random(large.shape[1])
    yield "On SciPy's grid", "SciPy", race(lambda: step(A=large, x=x), lambda: large @ x)
    held = partial(step, A=hl.tensor(large), x=hl.tensor(x))
    with tempfile.TemporaryDirectory() as folder:
        sp.save_npz(file := Path(folder) / "A.npz", large, compressed=False)
        turns = partial(one_turn, held), partial(_program_turn, file)
        yield "On the grid as an `hl.Tensor`", "a `.ta` program", alternate(*turns)


def measure(large: Any) -> str:
    """Return a table of matrix-vector products."""
    rows = [
        [name, cell(ours), *versus(ours, theirs, peer)]
        for name, peer, (ours, theirs) in _races(large)
    ]
    return table(["`A @ x` from Python", "Halley, ms", "Against, ms", "Speed-up"], rows)
