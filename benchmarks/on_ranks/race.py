"""Times Halley on two ranks beside PETSc, and measures a rank's peak memory on four."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse as sp
from suite import ROOT, BenchmarkError
from suite.command import IsChosen, Measured, run_command
from suite.markdown import cell, table, versus
from suite.pages import Summary
from suite.timing import Reading, median_of

HERE, HALLEY = Path(__file__).parent, ROOT / "build/bin/halley"
PETSC = "/usr/lib/petscdir/petsc3.18/x86_64-linux-gnu-real/lib/python3/dist-packages"
ROUNDS, TURNS, STEPS = 5, 3, 30
PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
sys.stdout.write(f"{resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10}\\n")"""


def _run(ranks: int, *command: str | int | Path) -> np.ndarray:
    """Return the numbers that it prints, a row for each line."""
    first, *rest = map(str, command)
    settings = {"RANKS": str(ranks), "HALLEY_COMMAND": first, "OMP_NUM_THREADS": "1"}
    done = subprocess.run(
        [ROOT / "integration_test/on-ranks", *rest],
        env=os.environ | settings | {"PYTHONPATH": PETSC if "petsc" in rest[0] else ""},
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode:
        raise BenchmarkError(done.stderr)
    return np.loadtxt(done.stdout.splitlines(), ndmin=2)


def _graph(size: int, degree: int) -> sp.csr_array:
    ends = np.random.default_rng(0).integers(size, size=(2, size * degree), dtype=np.int32)
    return sp.csr_array((np.ones(size * degree), ends), shape=(size, size))


def _grid(side: int, dimensions: int) -> sp.csr_array:
    line = sp.diags_array([1.0, 1.0], offsets=[-1, 1], shape=(side, side))
    grid = line
    for _ in range(dimensions - 1):
        grid = sp.kronsum(grid, line)
    return sp.csr_array(grid)


def _laplacian(links: sp.csr_array) -> sp.csr_array:
    return sp.csr_array(sp.diags_array(links.sum(1) + 1e-3) - links)


def _race(name: str, matrix: sp.csr_array, folder: Path) -> dict[str, list[Reading]]:
    scipy.io.mmwrite(folder / "A.mtx", matrix, symmetry="general")
    sp.save_npz(folder / "A.npz", matrix, compressed=False)
    settings = ["--set", f"turns={TURNS}", "--set", f"steps={STEPS}", "--precision", "17"]
    commands: list[list[str | int | Path]] = [
        [HALLEY, HERE / "solver.ta", folder / "A.mtx", *settings],
        ["/usr/bin/python3", HERE / "petsc_side.py", folder / "A.npz", TURNS, STEPS],
    ]
    rounds = [[_run(2, *command) for command in commands] for _ in range(ROUNDS)]
    ours, theirs = np.concatenate(rounds, axis=1)
    if not np.allclose(ours[:, 2], theirs[:, 2], rtol=1e-6):
        raise BenchmarkError(f"{name}: the solutions differ")
    return {
        f"{work}, {name}": [median_of(1e3 * side[:, column]) for side in (ours, theirs)]
        for column, work in enumerate(["SpMV", "CG step"])
    }


def _speed(is_chosen: IsChosen, folder: Path) -> tuple[str, Summary]:
    graph = _graph(500_000, 8)
    links = {"1200² grid": _grid(1200, 2), "100³ grid": _grid(100, 3), "random": graph + graph.T}
    rows, speedups = [], {}
    for name in filter(is_chosen, links):
        for work, (ours, theirs) in _race(name, _laplacian(links[name]), folder).items():
            rows.append([work, cell(ours), *versus(ours, theirs)])
            speedups[work] = theirs.value / ours.value
    header = ["Work", "Halley, ms", "PETSc, ms", "Speed-up"]
    return table(header, sorted(rows)), Summary("Two MPI ranks", "PETSc", speedups)


def _memory(folder: Path) -> str:
    scipy.io.mmwrite(folder / "web.mtx", _graph(2_000_000, 16), field="pattern", symmetry="general")
    scipy.io.mmwrite(folder / "grid.mtx", _laplacian(_grid(3000, 2)), symmetry="general")
    (folder / "draw.ta").write_text("""def main() {
      IndexLabel [n] = [200000]; IndexLabel [e] = [10000000];
      Tensor<double> X([n, n, n], COO); Tensor<int> p([e], Dense);
      Tensor<int> q([e], Dense); Tensor<int> r([e], Dense);
      p[e] = random() * 200000; q[e] = random() * 200000; r[e] = random() * 200000;
      X[p[e], q[e], r[e]] += 1; write(X, 0); }""")
    subprocess.run([HALLEY, folder / "draw.ta", folder / "X.tns"], check=True)
    jobs: dict[str, list[str | Path]] = {
        "pagerank": [folder / "web.mtx", "--set=tolerance=1e-3"],
        "conjugate_gradient": [folder / "grid.mtx", "--set=tolerance=2900"],
        "heat": ["--set=size=10000"],
        "cp_als": [folder / "X.tns", "--set=rank=8", "--set=sweeps=2"],
    }
    rows = []
    for name, arguments in jobs.items():
        command = [sys.executable, "-c", PEAK, HALLEY, ROOT / f"examples/{name}.ta", *arguments]
        alone, shared = (_run(ranks, *map(str, command)).max() for ranks in (1, 4))
        rows.append([f"`{name}.ta`", f"{alone:.0f}", f"{shared:.0f}", f"{shared / alone:.2f}"])
    return table(["Example", "One process, MiB", "Largest of 4 ranks, MiB", "Ratio"], rows)


def _measure(is_chosen: IsChosen) -> Measured:
    with tempfile.TemporaryDirectory() as folder:
        speed, summary = _speed(is_chosen, Path(folder))
        return [speed, *([_memory(Path(folder))] if is_chosen("memory") else [])], [summary]


if __name__ == "__main__":
    run_command("ranks", [], _measure)
