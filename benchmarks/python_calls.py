"""Measures what calling from Python costs: python_calls.py HALLEY MATRIX.mtx...

HALLEY is the command. Each line compares two best times, and the status is 1 if a ratio is over
its limit. Run it with a Python that can import halley, on an idle machine.
"""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import halley as hl
import numpy as np
import scipy.io
import scipy.sparse as sp

COLUMNS = 32
ROUNDS = 3
REPEATS = 10

STATEMENTS = {
    "spmv": "y[i] = A[i, j] * x[j]",
    "spmm": "Y[i, k] = A[i, j] * X[j, k]",
    "scale": "B[i, j] = A[i, j] .* x[j]",
}
PROGRAM = """
def main() {{
  IndexLabel [m, n] = [?];
  Tensor<double> A([m, n], CSR);    Tensor<double> B([m, n], CSR);
  Tensor<double> x([n], Dense);     Tensor<double> y([m], Dense);
  A[i, j] = read(0);
  # As from Python, the compiler does not know this size.
  IndexLabel [columns] = [min({columns}, nnz(A))];
  Tensor<double> X([n, columns], Dense);
  Tensor<double> Y([m, columns], Dense);
  x[j] = random();
  X[j, k] = random();
  var best = inf;
  for repeat in range({repeats}) {{
    var start = getTime();
    {statement};
    best = min(best, getTime() - start);
  }}
  print(best);
}}
"""

Timer = Callable[[], float]


class Race(NamedTuple):
    name: str
    ours: Timer
    theirs: Timer
    limit: float


def best_seconds(call: Callable[[], Any], calls: int = 1) -> float:
    def once() -> float:
        start = time.perf_counter()
        for _ in range(calls):
            call()
        return (time.perf_counter() - start) / calls

    return min(once() for _ in range(REPEATS))


def program_seconds(command: str, statement: str, matrix: Path) -> float:
    text = PROGRAM.format(statement=statement, columns=COLUMNS, repeats=REPEATS)
    return float(subprocess.check_output([command, "-", matrix], input=text, text=True))


def tiny_races() -> Iterator[Race]:
    A, x = sp.random_array((8, 8), density=0.3, format="csr", rng=0), np.ones(8)
    step = hl.compile(STATEMENTS["spmv"])
    often = partial(partial, best_seconds, calls=1000)
    scipy_side = often(lambda: A @ x)
    yield Race("tiny einsum / SciPy", often(lambda: hl.einsum("ij,j->i", A, x)), scipy_side, 3)
    yield Race("tiny statement / SciPy", often(lambda: step(A=A, x=x)), scipy_side, 3)


def large_races(command: str, path: Path) -> Iterator[Race]:
    A = scipy.io.mmread(path, spmatrix=False).tocsr().astype(np.float64)
    X = np.random.default_rng(0).random((A.shape[1], COLUMNS))
    held: dict[str, Any] = {"A": hl.tensor(A), "x": hl.tensor(X[:, 0]), "X": hl.tensor(X)}
    for name, statement in STATEMENTS.items():
        used = {key: value for key, value in held.items() if f" {key}[" in statement}
        ours = partial(best_seconds, partial(hl.compile(statement), **used))
        theirs = partial(program_seconds, command, statement, path)
        yield Race(f"{path.stem} {name} on Tensors / .ta", ours, theirs, 1.1)
    ours = partial(best_seconds, lambda: hl.einsum("ij,jk->ik", A, X))
    yield Race(
        f"{path.stem} spmm on SciPy's / SciPy", ours, partial(best_seconds, lambda: A @ X), 1
    )


def run(race: Race) -> bool:
    """Take turns, so that a slow spell of the machine's falls on both sides."""
    times = [(race.ours(), race.theirs()) for _ in range(ROUNDS)]
    ours, theirs = map(min, zip(*times, strict=True))
    holds = ours / theirs <= race.limit
    print(
        f"{race.name:36}{1e3 * ours:9.4f} ms{1e3 * theirs:10.4f} ms{ours / theirs:7.2f}"
        f"  {'within' if holds else 'OVER'} {race.limit}"
    )
    return holds


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    command, *matrices = sys.argv[1:]
    verdicts = [run(race) for race in tiny_races()]
    for matrix in matrices:
        verdicts += [run(race) for race in large_races(command, Path(matrix))]
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
