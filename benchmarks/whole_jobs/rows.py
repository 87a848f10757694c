"""Each row makes its inputs in the current folder, and gives Halley's call and the peer's."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import halley as hl
import numpy as np
import pandas as pd
import scipy.sparse as sp
import tensorly as tl
from scipy.sparse.linalg import splu
from suite import ROOT
from tensorly.decomposition import parafac, tucker

Calls = tuple[Callable[[], Any], Callable[[], Any]]
NODES, EDGES = 1_000_000, 5_000_000
RANK, SWEEPS, STEPS = 8, 10, 20


def batched_solve() -> Calls:
    dice = np.random.default_rng(0)
    a, b = dice.random((100_000, 16, 16)) + 4 * np.eye(16), dice.random((100_000, 16, 1))
    return partial(hl.compile("X = solve(A, B)"), A=a, B=b), partial(np.linalg.solve, a, b)


def dense_solve() -> Calls:
    dice = np.random.default_rng(0)
    a, b = dice.random((2000, 2000)) + 20 * np.eye(2000), dice.random(2000)
    return partial(hl.compile("x = solve(A, b)"), A=a, b=b), partial(np.linalg.solve, a, b)


def implicit_steps() -> Calls:
    line = sp.diags_array([-1.0, 2.5, -1.0], offsets=[-1, 0, 1], shape=(300, 300))
    a = sp.csc_array(sp.kronsum(line, line))
    program = hl.loads(f"""def steps(Tensor<double> A([n, n], CSC)) {{
      Tensor<double> u([n], Dense);
      u[i] = 1;
      for t in range({STEPS}) {{ u = solve(A, u); }}
      return u; }}""")

    def peer() -> Any:
        factors, u = splu(a), np.ones(a.shape[0])
        for _ in range(STEPS):
            u = factors.solve(u)
        return u

    return partial(program.steps, a), peer


def decomposition(example: str, density: float) -> Calls:
    """The example, which returns its fit. Both sides read a file, and start alike."""
    dice = np.random.default_rng(0)
    size = 200
    x = dice.random((size,) * 3) * (dice.random((size,) * 3) < density)
    np.save("x.npy", x)
    sp.save_npz("x.npz", sp.coo_array(x), compressed=False)
    text = (ROOT / "examples" / f"{example}.ta").read_text().replace("def main", "def fit")
    text = re.sub(r'print\("fit:", (.*)\);', r"return \1;", text)
    text = text.replace("read(0)", 'read("x.npz")' if density < 1 else 'read("x.npy")')
    program = hl.loads(text if density < 1 else text.replace("CSF", "Dense"))
    start = 1 / (1 + abs(np.arange(size)[:, None] - 2 * np.arange(RANK)))

    def peer() -> Any:
        given, factors = np.load("x.npy"), [start] * 3
        if example == "tucker":
            first = np.zeros((RANK,) * 3), factors
            core, _ = tucker(given, [RANK] * 3, init=first, n_iter_max=SWEEPS, tol=0)
            kept = np.sum(core**2)
        else:
            model = parafac(given, RANK, init=(None, factors), n_iter_max=SWEEPS, tol=0)
            kept = tl.cp_norm(model) ** 2
        return 1 - np.sqrt(1 - kept / np.vdot(given, given))

    return partial(program.fit, RANK, SWEEPS), peer


def _graph() -> Any:
    edges = np.random.default_rng(0).integers(NODES, size=(2, EDGES), dtype=np.int32)
    return sp.coo_array((np.ones(EDGES), edges), shape=(NODES, NODES))


def _reader(path: str) -> Callable[[], Any]:
    matrix = f"Tensor<double> A([{NODES}, {NODES}], CSR)"
    call: Callable[[], Any] = hl.loads(f'def f() {{ {matrix}; A = read("{path}"); return A; }}').f
    return call


def edge_list(separator: str) -> Calls:
    graph = _graph()
    pd.DataFrame({"source": graph.row, "target": graph.col}).to_csv(
        "edges", sep=separator, index=False
    )

    def peer() -> Any:
        edges = pd.read_csv("edges", sep=separator, dtype=np.int32).to_numpy().T
        return sp.csr_array((np.ones(EDGES), edges), shape=graph.shape)

    return _reader("edges"), peer


def read_npz(compressed: bool) -> Calls:
    sp.save_npz("a.npz", _graph().tocsr(), compressed)
    return _reader("a.npz"), partial(sp.load_npz, "a.npz")


def write_npz() -> Calls:
    """Each side also reads its file back, by SciPy, so that they can be compared."""
    a = _graph().tocsr()
    program = hl.loads('def save(Tensor<double> A([m, n], CSR)) { write(A, "a.npz"); }')

    def then_load(save: Callable[[], None]) -> Any:
        save()
        return sp.load_npz("a.npz")

    ours, theirs = partial(program.save, hl.tensor(a)), partial(sp.save_npz, "a.npz", a, False)
    return partial(then_load, ours), partial(then_load, theirs)


# By the job and the peer.
ROWS: dict[tuple[str, str], Callable[[], Calls]] = {
    ("100,000 systems of size 16", "NumPy"): batched_solve,
    ("One system of size 2,000", "NumPy"): dense_solve,
    (f"{STEPS} implicit steps on a 300 x 300 grid", "SciPy's `splu`"): implicit_steps,
    ("CP-ALS, dense", "TensorLy"): partial(decomposition, "cp_als", 1),
    ("CP-ALS, 1% full", "TensorLy, dense"): partial(decomposition, "cp_als", 0.01),
    ("Tucker, dense", "TensorLy"): partial(decomposition, "tucker", 1),
    ("Tucker, 1% full", "TensorLy, dense"): partial(decomposition, "tucker", 0.01),
    ("Read an edge list, with tabs", "pandas, SciPy"): partial(edge_list, "\t"),
    ("Read an edge list, with commas", "pandas, SciPy"): partial(edge_list, ","),
    ("Read a `.npz` file", "SciPy"): partial(read_npz, False),
    ("Read a compressed one", "SciPy"): partial(read_npz, True),
    ("Write one, which SciPy then reads", "SciPy"): write_npz,
}
