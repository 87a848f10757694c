"""Halley's side of every row but the indexing ones. The operands are those of peers/operands.py."""

from dataclasses import replace

from suite import ROOT
from suite.program import MATRIX_SUM, VECTOR_SUM, Program, sized

READ = """\
  IndexLabel [n] = [?];
  Tensor<double> A([n, n], CSR); Tensor<double> C([n, n], CSR);
  A[i, j] = read(0);"""
_TENSOR = """\
  IndexLabel [n] = [?];
  Tensor<double> X([n, n, n], CSF);
  X[i, j, k] = read(0);"""
VECTORS = """
  Tensor<double> x([n], Dense); Tensor<double> d([n], Dense); Tensor<double> y([n], Dense);
  x[i] = 0.5 + i * 5 % 101 / 101; d[i] = 0.5 + i * 7 % 101 / 101; var change = 0;"""
_TWIN = """
  IndexLabel [e, p, c] = [?];
  Tensor<double> values([e], Dense); Tensor<int> pos([p], Dense); Tensor<int> crd([c], Dense);
  Tensor<double> B([n, n], CSR);
  values, pos, crd = unpack(A); values[e] = 0.5 + e * 3 % 101 / 101; B = pack(values, pos, crd);
  B[i, j] = A[i, j] @(second) full(B[i, j], 0);"""
_TRANSPOSED = """
  Tensor<double> B([n, n], CSR); B[i, j] = A[j, i];"""
_SHIFTED = """
  Tensor<double> B([n, n], CSR); B[i, j] = A[i - 1, j + 1];"""
_TRIPLETS = """
  IndexLabel [m, p] = [?]; Tensor<double> E([n, n], COO); E[i, j] = A[i, j];
  Tensor<double> a([m], Dense); Tensor<int> pos([p], Dense);
  Tensor<int> rows([m], Dense); Tensor<int> columns([m], Dense); a, pos, rows, columns = unpack(E);
  long half = div(nnz(A), 2); IndexLabel [t] = [nnz(A)]; Tensor<long> pick([t], Dense);
  Tensor<int> row([t], Dense); Tensor<int> column([t], Dense); Tensor<double> x([t], Dense);
  pick[e] = (div(e, 2) + e * 7 % 101) % half; x[e] = 0.5 + e * 5 % 101 / 101;
  row[e] = columns[pick[e]]; column[e] = rows[pick[e]];"""
_LOWER = """
  Tensor<long> L([n, n], CSR); L[i, j] = select(A[i, j] + A[j, i], j < i) @(pair) 1;
  long count = 0;"""
UNDIRECTED = """
  A[i, j] = abs(A[i, j]) + abs(A[j, i]);"""
# The peers read a row of A as the links into a page. B has the same arrays.
_LINKS = """
  Tensor<double> B([n, n], CSC); B[i, j] = abs(A[j, i]); long steps = 0;"""
_SOURCE = """
  y[i] = COUNT(A[i, j]); long source = ARGMAX(y[i]);"""
DOMINANT = """
  d[i] = 1 + 1.05 * SUM(A[i, j]); C[i, i] = d[i]; A[i, j] = C[i, j] - A[i, j];
  d[i] = 1 / A[i, i];"""
_WEIGHTS = """
  Tensor<double> W([32, 32], Dense); Tensor<double> a([32], Dense); Tensor<double> b([32], Dense);
  W[k, r] = (0.5 + (32 * k + r) * 3 % 101 / 101) / 32;
  a[r] = r * 5 % 101 / 101 - 0.5; b[r] = r * 7 % 101 / 101 - 0.5;"""
_TALL_SUM = MATRIX_SUM.replace("C", "Y")


def _tall(columns: str = "32") -> str:
    return f"""
  IndexLabel [w] = [{columns}];
  Tensor<double> U([n, w], Dense); Tensor<double> V([n, w], Dense); Tensor<double> Y([n, w], Dense);
  U[i, r] = 0.5 + (32 * i + r) * 11 % 101 / 101; V[i, r] = 0.5 + (32 * i + r) * 13 % 101 / 101;"""


def _stored_as(program: Program, format_name: str) -> Program:
    return replace(program, set_up=program.set_up.replace("CSR", format_name))


def _in_float(program: Program) -> Program:
    """Narrow every tensor, but keep the checksum a double."""
    set_up = program.set_up.replace("double", "float") + "\n  double one = 1;"
    return replace(program, set_up=set_up, checksum=program.checksum.replace("(1 +", "(one +"))


def _in_complex(program: Program, operand: str, result: str) -> Program:
    """Give `A` and `operand` imaginary parts, and count the result's twice."""
    set_up = program.set_up.replace("Tensor<double>", "Tensor<complex>")
    for each in ("A[i, j]", operand):
        set_up += f"\n  {each} = complex(real({each}), 1 @(-) (real({each}) / 2));"
    checksum = program.checksum.replace(result, f"(real({result}) + 2 * imag({result}))")
    return replace(program, set_up=set_up, checksum=checksum)


def _calling(file: str, set_up: str, timed: str, checksum: str = VECTOR_SUM) -> Program:
    functions = (ROOT / file).read_text().partition("def main")[0] + "\n"
    return Program(READ + set_up, timed, checksum, functions=functions)


def _contraction(timed: str, left_rank: int = 4, rank: int = 4) -> Program:
    def declare(name: str, rank: int) -> str:
        return f"\n  Tensor<double> {name}([{', '.join('n' * rank)}], Dense);"

    def fill(name: str, rank: int, seed: int) -> str:
        indices = "ijkl"[:rank]
        flat = "(" * (rank - 1) + "i" + "".join(f" * size + {index})" for index in indices[1:])
        return f"\n  {name}[{', '.join(indices)}] = 0.5 + {flat} * {seed} % 101 / 101;"

    set_up = "  IndexLabel [n] = [size];" + declare("A", left_rank) + declare("B", rank)
    set_up += declare("C", rank) + fill("A", left_rank, 11) + fill("B", rank, 13)
    four_way = "SUM(C[a, b, c, d] .* (1 + (3 * (a * size + b) + 7 * (c * size + d)) % 13))"
    return sized(set_up, timed, {2: MATRIX_SUM, 4: four_way}[rank])


_SPMV = Program(READ + VECTORS, "y[i] = A[i, j] * x[j];", VECTOR_SUM)
_SPMM = Program(READ + _tall(), "Y[i, r] = A[i, j] * U[j, r];", _TALL_SUM)
_SDDMM = Program(READ + _tall(), "C[i, j] = A[i, j] .* (U[i, r] * V[j, r]);")
# Always 32, but the compiler cannot know.
_AT_RUN_TIME = READ + _tall("32 + (nnz(A) == 0)")

PROGRAMS = {
    # The named kernels.
    "spmv": _SPMV,
    "pagerank_step": Program(
        READ + VECTORS,
        "y[i] = 0.85 * (A[i, j] * (x[j] .* d[j])) + 0.15 / dim(A, 0);"
        " change = SUM(abs(y[i] - x[i]));",
        "change + " + VECTOR_SUM,
    ),
    "spmm": _SPMM,
    "sddmm": _SDDMM,
    "scale": Program(READ + VECTORS, "C[i, j] = d[i] * A[i, j] * x[j];"),
    "add_same": Program(READ + _TWIN, "C[i, j] = A[i, j] + B[i, j];"),
    "add_merge": Program(READ + _TRANSPOSED, "C[i, j] = A[i, j] + B[i, j];"),
    "add_shifted": Program(READ + _SHIFTED, "C[i, j] = A[i, j] + B[i, j];"),
    "assemble": Program(READ + _TRIPLETS, "C[i, j] = 0; C[row[e], column[e]] += x[e];"),
    "transpose": Program(READ, "C[i, j] = A[j, i];"),
    "spgemm": Program(READ, "C[i, j] = A[i, k] * A[k, j];"),
    "triangles": Program(
        READ + _LOWER, "count = SUM(L[i, j] @(second) (L[i, k] @(+, pair) L[k, j]));", "count"
    ),
    "mttkrp": Program(_TENSOR + _tall(), "Y[i, r] = X[i, j, k] * U[j, r] * V[k, r];", _TALL_SUM),
    "read": Program(READ, "C[i, j] = read(0);"),
    # Their neighbours. The semirings leave an infinity in an empty row.
    "spmv_min_plus": replace(
        _SPMV,
        timed="y[i] = A[i, j] @(min, +) x[j];",
        checksum=VECTOR_SUM.replace("y[i]", "select(y[i], y[i] < inf)"),
    ),
    "complex_spmv": _in_complex(_SPMV, "x[i]", "y[i]"),
    "complex_spmm": _in_complex(_SPMM, "U[i, r]", "Y[i, j]"),
    "spmv_float": _in_float(_SPMV),
    "spmv_dcsr": _stored_as(_SPMV, "DCSR"),
    "spmv_swapped": replace(_SPMV, timed="y[i] = x[j] * A[i, j];"),
    "spmv_coo": _stored_as(_SPMV, "COO"),
    "spmv_transposed": replace(_SPMV, timed="y[j] = A[i, j] * x[i];"),
    "spmm_max_times": replace(
        _SPMM,
        timed="Y[i, r] = A[i, j] @(max, *) U[j, r];",
        checksum=_TALL_SUM.replace("Y[i, j]", "select(Y[i, j], Y[i, j] > -inf)"),
    ),
    "spmm_float": _in_float(_SPMM),
    "spmm_29_columns": replace(_SPMM, set_up=READ + _tall("29")),
    "spmm_run_time_columns": replace(_SPMM, set_up=_AT_RUN_TIME),
    "spmm_dcsr": _stored_as(_SPMM, "DCSR"),
    "spmm_swapped": replace(_SPMM, timed="Y[i, r] = U[j, r] * A[i, j];"),
    "spmm_coo": _stored_as(_SPMM, "COO"),
    "sddmm_29_columns": replace(_SDDMM, set_up=READ + _tall("29")),
    "sddmm_run_time_columns": replace(_SDDMM, set_up=_AT_RUN_TIME),
    "sddmm_swapped": replace(_SDDMM, timed="C[i, j] = (V[j, r] * U[i, r]) .* A[i, j];"),
    "sddmm_distance": replace(
        _SDDMM, timed="C[i, j] = A[i, j] .* SUM((U[i, r] - V[j, r]) .* (U[i, r] - V[j, r]));"
    ),
    # Whole programs.
    "pagerank": _calling("examples/pagerank.ta", VECTORS + _LINKS, "y, steps = pagerank(B);"),
    "bfs": _calling(
        "benchmarks/programs/bfs.ta", VECTORS + UNDIRECTED + _SOURCE, "y = bfs(A, source);"
    ),
    "conjugate_gradient": _calling(
        "benchmarks/programs/conjugate_gradient.ta",
        VECTORS + UNDIRECTED + DOMINANT,
        "y = conjugate_gradient(A, d, x);",
    ),
    "attention": _calling(
        "benchmarks/programs/attention.ta",
        _tall() + _WEIGHTS,
        "Y = attention(A, U, W, a, b);",
        _TALL_SUM,
    ),
    # Dense contractions.
    "matrix_product": _contraction("C[i, j] = A[i, k] * B[k, j];", left_rank=2, rank=2),
    "abcd_aebf_dfce": _contraction("C[a, b, c, d] = A[a, e, b, f] * B[d, f, c, e];"),
    "abcd_eb_aecd": _contraction("C[a, b, c, d] = A[e, b] * B[a, e, c, d];", left_rank=2),
}
