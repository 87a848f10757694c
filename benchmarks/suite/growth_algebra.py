"""Products, sums and loops that a careless plan makes quadratic."""

from itertools import pairwise

from suite.growth_cases import DENSE_X, Case, checksum, on_path, path, spread_path, star
from suite.halley_programs import READ
from suite.program import VECTOR_SUM, sized, weight


def _sampled(i: int, j: int, a: float) -> float:
    return a * sum((i % 3 + r) * (j % 5 + r) for r in range(4))


def _star_twice(n: int) -> float:
    total = sum(1 + i % 7 for i in range(n))
    return total * sum(map(weight, range(n))) + (n - 1) * weight(0)


def _mirrored(n: int) -> float:
    return checksum((j, i, a) for i, j, a in spread_path(n))


def _two_steps(n: int) -> float:
    return checksum((i, k, a * b) for (i, _, a), (_, k, b) in pairwise(spread_path(n)))


_DCSR = READ.replace("CSR", "DCSR")
_FACTORS = """
  Tensor<double> U([n, 4], Dense); Tensor<double> V([4, n], Dense);
  U[i, r] = i % 3 + r; V[r, j] = j % 5 + r;"""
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
    program = sized(f"IndexLabel [n] = [size]; Tensor<double> y([n], {kind});", _SET, VECTOR_SUM)
    return Case(program, None, lambda n: sum((1 + i % 7) * weight(i) for i in range(n)), 200_000)


CASES = {
    "(U * V) .* A": Case(
        sized(READ + _FACTORS, "C[i, j] = (U[i, r] * V[r, j]) .* A[i, j];"),
        path,
        on_path(_sampled),
    ),
    "A .* (U * V)": Case(
        sized(READ + _FACTORS, "C[i, j] = A[i, j] .* (U[i, r] * V[r, j]);"),
        path,
        on_path(_sampled),
    ),
    "A * A * x, star": Case(
        sized(READ + DENSE_X, "y[i] = A[i, j] * A[j, k] * x[k];", VECTOR_SUM), star, _star_twice
    ),
    "<A> = A * A, star": Case(
        sized(READ, "C[i, j]<A> = A[i, k] * A[k, j];"),
        star,
        lambda n: checksum(star(n)) + (n - 1) * weight(0, 0),
    ),
    "A / SUM(A), one long row": Case(
        sized(READ, "C[i, j] = A[i, j] / SUM(A[i, k]);"),
        star,
        lambda n: checksum((i, j, a if i else a / n) for i, j, a in star(n)),
    ),
    "A[i, k] * A[j, k]": Case(
        sized(READ, "C[i, j] = A[i, k] * A[j, k];"),
        path,
        lambda n: checksum((i, i, a * a) for i, _, a in path(n)),
    ),
    "CSR * sparse vector": Case(
        sized(READ + _SPARSE_X, "y[i] = A[i, j] * x[j];", VECTOR_SUM),
        path,
        lambda n: checksum((i, 0, a * (j % 3)) for i, j, a in path(n)),
    ),
    "DCSR sum, 10^9 rows": Case(
        sized(_DCSR, "C[i, j] = A[i, j] + A[j, i];"),
        spread_path,
        lambda n: checksum(spread_path(n)) + _mirrored(n),
    ),
    "DCSR transpose, 10^9 rows": Case(sized(_DCSR, "C[i, j] = A[j, i];"), spread_path, _mirrored),
    "DCSR product, 10^9 rows": Case(
        sized(_DCSR, "C[i, j] = A[i, k] * A[k, j];"), spread_path, _two_steps
    ),
    "A > 2": Case(sized(READ, "C[i, j] = A[i, j] > 2;"), path, on_path(lambda _i, _j, a: a > 2)),
    "max(A, 0)": Case(
        sized(READ + "A[i, j] = A[i, j] @(-) 2;", "C[i, j] = max(A[i, j], 0);"),
        path,
        on_path(lambda _i, _j, a: max(a - 2, 0)),
    ),
    "S = 0": Case(sized(READ + "C = A;", "C[i, j] = 0;", "nnz(C)"), path, lambda _: 0),
    "SUM(A != B)": Case(
        sized(READ + _OTHER, "differ = SUM(A[i, j] != B[i, j]);", "differ"), path, lambda n: n // 2
    ),
    "BFS along a path": Case(
        sized(READ + _SEARCH, _BFS, VECTOR_SUM),
        path,
        lambda n: sum((i + 1) * weight(i) for i in range(n)),
        200_000,
    ),
    "set entries, dense": _set_one_by_one("Dense"),
    "set entries, sparse": _set_one_by_one("Sparse"),
    "a loop of new tensors": Case(
        sized(_SMALL, _PASSES),
        None,
        lambda n: checksum((i, (i + n) % 40, 1 + n * (i < 3)) for i in range(40)),
        100_000,
        constant_memory=True,
    ),
}
