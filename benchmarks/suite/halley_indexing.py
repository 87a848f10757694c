"""Halley's side of the indexing rows. The operands are those of peers/indexing.py."""

from suite.halley_programs import DOMINANT, READ, UNDIRECTED, VECTORS
from suite.program import MATRIX_SUM, VECTOR_SUM, Program, sized


def _noise(seed: int = 48271) -> str:
    prime = 2**31 - 1
    root = f"(i * {seed} % {prime})"
    return f"{root} .* {root} % {prime}"


_LONG_VECTORS = """\
  IndexLabel [n] = [size];
  Tensor<double> x([n], Dense); Tensor<double> y([n], Dense); x[i] = 0.5 + i * 5 % 101 / 101;"""
_PLACES = f"""
  Tensor<long> p([n], Dense); p[i] = {_noise()} % size;"""
_LABELS = f"""\
  IndexLabel [n] = [size];
  Tensor<long> label([n], Dense); Tensor<long> y([1000], Dense); label[i] = {_noise()} % 1000;"""
_TRIPLETS = f"""
  long side = div(size, 16) + 1; IndexLabel [m] = [side];
  Tensor<int> row([n], Dense); Tensor<int> column([n], Dense); Tensor<double> C([m, m], CSR);
  row[i] = {_noise()} % side;
  column[i] = (row[i] + {_noise(16807)} % 32 * 1009) % side;"""
_NOISE = f"""
  Tensor<long> noise([n], Dense); noise[i] = {_noise()};"""
_PERMUTATION = """
  Tensor<int> p([n], Dense); p[RANK(noise[i], i)] = i;"""
_SOME_ROWS = """
  IndexLabel [m] = [div(dim(A, 0), 2)];
  Tensor<int> p([m], Dense); Tensor<double> B([m, n], CSR); p[i] = noise[i + 0] % dim(A, 0);"""
_SOME_COLUMNS = """
  IndexLabel [m] = [?];
  Tensor<int> p([m], Dense); Tensor<double> B([n, m], CSR); p = find(noise[i] % 2);"""
_SQUARED = """
  long side = dim(A, 0); IndexLabel [m] = [side * side]; Tensor<double> B([m, m], CSR);"""
_IMAGE = """\
  IndexLabel [n] = [size];
  Tensor<double> U([n, n], Dense); Tensor<double> C([n, n], Dense);
  U[i, j] = 0.5 + (size * i + j) * 11 % 101 / 101;"""
_FILTER = """
  Tensor<double> W([5, 5], Dense); W[k, l] = 0.5 + (5 * k + l) * 13 % 101 / 101;"""
_SWEEPS = """y[i] = 0;
    for sweep in range(4) {
      for r in range(dim(A, 0)) { y[r] += (x[r] - A[r, j] * y[j]) / A[r, r]; }
    }"""
_B_SUM = MATRIX_SUM.replace("C", "B")

# A scatter keeps what its target held, so clearing the target is timed too.
PROGRAMS = {
    "gather": sized(_LONG_VECTORS + _PLACES, "y[i] = x[p[i]];", VECTOR_SUM),
    "histogram": sized(_LABELS, "y[b] = 0; y[label[i]] += 1;", VECTOR_SUM),
    "triplets": sized(_LONG_VECTORS + _TRIPLETS, "C[i, j] = 0; C[row[e], column[e]] += x[e];"),
    "permute": Program(READ + _NOISE + _PERMUTATION, "C[i, j] = A[p[i], p[j]];"),
    "select_rows": Program(READ + _NOISE + _SOME_ROWS, "B[i, j] = A[p[i], j];", _B_SUM),
    "select_columns": Program(READ + _NOISE + _SOME_COLUMNS, "B[i, j] = A[i, p[j]];", _B_SUM),
    "kronecker": Program(
        READ + _SQUARED, "B[i, j] = 0; B[side * i + k, side * j + l] = A[i, j] * A[k, l];", _B_SUM
    ),
    "stencil": sized(
        _IMAGE,
        "C[i, j] = 0.125 * (U[i - 1, j] + U[i + 1, j] + U[i, j - 1] + U[i, j + 1] + 4 * U[i, j]);",
    ),
    "convolution": sized(_IMAGE + _FILTER, "C[i, j] = U[i + 2 - k, j + 2 - l] * W[k, l];"),
    "running_totals": sized(_LONG_VECTORS, "y[i] = CUMSUM(x[i], i);", VECTOR_SUM),
    "gauss_seidel": Program(READ + VECTORS + UNDIRECTED + DOMINANT, _SWEEPS, VECTOR_SUM),
    "top_k": Program(READ, "C[i, j] = TOP(A[i, k] * A[k, j], j, 10);"),
}
