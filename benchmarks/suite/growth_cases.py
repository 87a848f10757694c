"""Programs that a careless plan makes quadratic, each with its answer worked out in Python."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from suite.program import MATRIX_SUM, VECTOR_SUM, Program, weight

Entry = tuple[int, int, float]
Shape = Callable[[int], Iterator[Entry]]
HUGE = 10**9


def star(n: int) -> Iterator[Entry]:
    """Link node 0 both ways with every node, itself included."""
    yield from ((0, j, 1) for j in range(n))
    yield from ((i, 0, 1) for i in range(1, n))


def path(n: int) -> Iterator[Entry]:
    """Link each node to the next, with weights 1 to 4."""
    return ((i, i + 1, 1 + i % 4) for i in range(n - 1))


def spread_path(n: int) -> Iterator[Entry]:
    """Spread a path's nodes over a billion rows."""
    step = HUGE // n
    return ((i * step, j * step, value) for i, j, value in path(n))


def _checksum(entries: Iterable[Entry]) -> float:
    return sum(value * weight(i, j) for i, j, value in entries)


def _on_path(value: Callable[[int, int, float], float]) -> Callable[[int], float]:
    return lambda n: _checksum((i, j, value(i, j, a)) for i, j, a in path(n))


def _sampled(i: int, j: int, a: float) -> float:
    return a * sum((i % 3 + r) * (j % 5 + r) for r in range(4))


def _star_twice(n: int) -> float:
    total = sum(1 + i % 7 for i in range(n))
    return total * sum(map(weight, range(n))) + (n - 1) * weight(0)


def _mirrored(n: int) -> float:
    return _checksum((j, i, a) for i, j, a in spread_path(n))


def _two_steps(n: int) -> float:
    return _checksum((i, k, a * b) for (i, _, a), (_, k, b) in pairwise(spread_path(n)))


@dataclass(frozen=True)
class Case:
    """A program, its input at size n, its checksum there, and the larger n to run it at."""

    program: Program
    shape: Shape | None
    expected: Callable[[int], float]
    size: int = 1_000_000
    constant_memory: bool = False


def _case(set_up: str, timed: str, checksum: str = MATRIX_SUM) -> Program:
    return Program(set_up, timed, checksum, parameters="long size = 0")


_CSR = """
  IndexLabel [n] = [?];
  Tensor<double> A([n, n], CSR); Tensor<double> C([n, n], CSR);
  A[i, j] = read(0);"""
_DCSR = _CSR.replace("CSR", "DCSR")
_FACTORS = """
  Tensor<double> U([n, 4], Dense); Tensor<double> V([4, n], Dense);
  U[i, r] = i % 3 + r; V[r, j] = j % 5 + r;"""
_DENSE_X = "Tensor<double> x([n], Dense); Tensor<double> y([n], Dense); x[i] = 1 + i % 7;"
_SPARSE_X = "Tensor<double> x([n], Sparse); Tensor<double> y([n], Sparse); x[i] = i % 3;"
_OTHER = "Tensor<double> B([n, n], CSR); B[i, j] = select(A[i, j], i % 2); long differ = 0;"
_SEARCH = "Tensor<double> y([n], Dense); Tensor<double> front([n], Sparse);"
_BFS = """y[i] = 0; front[i] = 0; front[0] = 1; long depth = 0;
    while (nnz(front) > 0) {
      depth += 1;
      y[i] += front[i] * depth;
      front[j]<!y> = front[i] @(any, pair) A[i, j];
    }"""
_SET = "y[i] = 0; for t in range(size) { y[t] = 1 + t % 7; }"
_SMALL = """
  Tensor<double> A([40, 40], CSR); Tensor<double> B([40, 40], CSR);
  Tensor<double> C([40, 40], CSR);
  A[i, j] = j == (i + 1) % 40;"""
_PASSES = """C[i, j] = i == j;
    for t in range(size) {
      B[i, j] = C[i, k] * A[k, j];
      C[i, j] = B[i, j] + select(B[i, j], i < 3) @(pair) 1;
    }"""


def _set_one_by_one(kind: str) -> Case:
    program = _case(f"IndexLabel [n] = [size]; Tensor<double> y([n], {kind});", _SET, VECTOR_SUM)
    return Case(program, None, lambda n: sum((1 + i % 7) * weight(i) for i in range(n)), 200_000)


CASES = {
    "(U * V) .* A": Case(
        _case(_CSR + _FACTORS, "C[i, j] = (U[i, r] * V[r, j]) .* A[i, j];"),
        path,
        _on_path(_sampled),
    ),
    "A .* (U * V)": Case(
        _case(_CSR + _FACTORS, "C[i, j] = A[i, j] .* (U[i, r] * V[r, j]);"),
        path,
        _on_path(_sampled),
    ),
    "A * A * x, star": Case(
        _case(_CSR + _DENSE_X, "y[i] = A[i, j] * A[j, k] * x[k];", VECTOR_SUM), star, _star_twice
    ),
    "<A> = A * A, star": Case(
        _case(_CSR, "C[i, j]<A> = A[i, k] * A[k, j];"),
        star,
        lambda n: _checksum(star(n)) + (n - 1) * weight(0, 0),
    ),
    "A / SUM(A), one long row": Case(
        _case(_CSR, "C[i, j] = A[i, j] / SUM(A[i, k]);"),
        star,
        lambda n: _checksum((i, j, a if i else a / n) for i, j, a in star(n)),
    ),
    "A[i, k] * A[j, k]": Case(
        _case(_CSR, "C[i, j] = A[i, k] * A[j, k];"),
        path,
        lambda n: _checksum((i, i, a * a) for i, _, a in path(n)),
    ),
    "CSR * sparse vector": Case(
        _case(_CSR + _SPARSE_X, "y[i] = A[i, j] * x[j];", VECTOR_SUM),
        path,
        lambda n: _checksum((i, 0, a * (j % 3)) for i, j, a in path(n)),
    ),
    "DCSR sum, 10^9 rows": Case(
        _case(_DCSR, "C[i, j] = A[i, j] + A[j, i];"),
        spread_path,
        lambda n: _checksum(spread_path(n)) + _mirrored(n),
    ),
    "DCSR transpose, 10^9 rows": Case(_case(_DCSR, "C[i, j] = A[j, i];"), spread_path, _mirrored),
    "DCSR product, 10^9 rows": Case(
        _case(_DCSR, "C[i, j] = A[i, k] * A[k, j];"), spread_path, _two_steps
    ),
    "A > 2": Case(_case(_CSR, "C[i, j] = A[i, j] > 2;"), path, _on_path(lambda _i, _j, a: a > 2)),
    "max(A, 0)": Case(
        _case(_CSR + "A[i, j] = A[i, j] @(-) 2;", "C[i, j] = max(A[i, j], 0);"),
        path,
        _on_path(lambda _i, _j, a: max(a - 2, 0)),
    ),
    "S = 0": Case(_case(_CSR + "C = A;", "C[i, j] = 0;", "nnz(C)"), path, lambda _: 0),
    "SUM(A != B)": Case(
        _case(_CSR + _OTHER, "differ = SUM(A[i, j] != B[i, j]);", "differ"), path, lambda n: n // 2
    ),
    "BFS along a path": Case(
        _case(_CSR + _SEARCH, _BFS, VECTOR_SUM),
        path,
        lambda n: sum((i + 1) * weight(i) for i in range(n)),
        200_000,
    ),
    "set entries, dense": _set_one_by_one("Dense"),
    "set entries, sparse": _set_one_by_one("Sparse"),
    "a loop of new tensors": Case(
        _case(_SMALL, _PASSES),
        None,
        lambda n: _checksum((i, (i + n) % 40, 1 + n * (i < 3)) for i in range(40)),
        100_000,
        constant_memory=True,
    ),
}
