"""Statements and whole programs."""

from pathlib import Path
from typing import Any

import halley as hl
import numpy as np
import pytest
import scipy.sparse as sp
from halley._code import program_of
from numpy.testing import assert_allclose, assert_array_equal


def test_statements_need_no_declarations(matrix: Any, vector: Any) -> None:
    walk = hl.eval("P[i, j] = A[i, j] / SUM(A[i, k]);", A=matrix)
    assert_allclose(walk.data, [1 / 3, 2 / 3, 0, 3 / 7, 4 / 7])
    assert hl.eval("n = COUNT(A[i, j])  # zeros too", A=matrix) == 5
    assert_array_equal(hl.eval("at[i] = ARGMAX(A[i, j])", A=matrix), [2, -1, 3], strict=True)
    assert_array_equal(hl.eval("y = x", x=vector), vector)
    assert hl.eval("C[i, j]<A> = x[j]", A=matrix, x=vector).nnz == 5


@pytest.mark.parametrize(
    ("value", "is_sparse"),
    [("A[i, j] + A[i, j]", True), ("A[i, j] + 1", False), ("max(A[i, j], 0)", True)],
)
def test_format_follows_the_expression(matrix: Any, value: str, is_sparse: bool) -> None:
    assert sp.issparse(hl.eval(f"B[i, j] = {value}", A=matrix)) == is_sparse


def test_an_operand_as_target_is_not_written(vector: Any) -> None:
    assert_array_equal(hl.eval("x[i] += s", x=vector, s=1), [2, 11, 101, 1001])
    assert_array_equal(hl.eval("x[at] = 0", x=vector, at=1), [1, 0, 100, 1000])
    assert_array_equal(vector, [1, 10, 100, 1000])


def test_python_floats_do_not_widen(vector: Any) -> None:
    single = vector.astype(np.float32)
    assert hl.eval("y[i] = a * x[i]", a=0.5, x=single).dtype == np.float32
    assert hl.eval("y[i] = a * x[i]", a=np.float64(0.5), x=single).dtype == np.float64


def test_code_is_not_cached_by_size() -> None:
    double = hl.compile("y[i] = x[i] + x[i]")
    double(x=np.ones(2))
    before = program_of.cache_info().misses
    assert_array_equal(double(x=np.ones(3)), [2, 2, 2])
    assert program_of.cache_info().misses == before


def test_explain(matrix: Any) -> None:
    assert "B.crd1: shared with A.crd1" in hl.compile("B[i, j] = -A[i, j]").explain(A=matrix)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x[i]", "expected one assignment"),
        ("y[i] = x[i]; z[i] = x[i]", "expected one assignment"),
        ("y[i] = x[i] +", "error: "),
        ("y[i] = z[i]", r"'z' is not declared.*\ny\[i\] = z\[i\]\n       \^"),
        ("y[i] = x[i, i]", "has rank 1"),
        ("s = x[4]", r"(?s)4.*\ns = x\[4\]"),
    ],
)
@pytest.mark.filterwarnings("ignore:.* does not use")
def test_errors_quote_the_statement(vector: Any, text: str, message: str) -> None:
    with pytest.raises(hl.Error, match=message):
        hl.eval(text, x=vector)


def test_warnings(vector: Any) -> None:
    with pytest.warns(SyntaxWarning, match=r"\.\*"):
        hl.eval("y[i] = sqrt(x[i] * x[i])", x=vector)
    with pytest.warns(SyntaxWarning, match="'k' is a scalar"):
        outer = hl.eval("C[i, j] = A[i, k] * A[j, k]", A=np.array([[1, 2], [3, 4]]), k=1)
    assert outer.tolist() == [[4, 8], [8, 16]]


LIBRARY = """
def mean(Tensor<double> A([m, n], CSR), double by = 0.5, long count = nnz(A), int out = -1) {
  return by * SUM(A[i, j]) / count, out;
}
def nothing() {}
"""


def test_defaults_and_keywords(matrix: Any) -> None:
    library = hl.loads(LIBRARY)
    assert library.mean(matrix) == (1, -1)
    assert library.mean(count=10, A=matrix, out=3.0) == (0.5, 3)
    assert library.nothing() is None
    assert "double by = 0.5, long count = ..., int out = -1" in repr(library.mean)
    with pytest.raises(AttributeError, match="mean, nothing"):
        library.median()


def test_arguments_are_converted(matrix: Any) -> None:
    mean = hl.loads(LIBRARY).mean
    assert mean(matrix.tocsc().astype(np.int32), 1) == (2, -1)
    assert mean(matrix.toarray(), 1) == (2.5, -1)
    with pytest.raises(ValueError, match="copy=False"):
        mean(matrix.tocsc(), copy=False)


@pytest.mark.parametrize(
    ("keywords", "error", "message"),
    [
        ({"A": 1}, TypeError, "given twice"),
        ({"size": 1}, TypeError, "not a parameter"),
        ({"by": [1, 2]}, hl.Error, "has rank 0, not 1"),
        ({"count": 1.5}, hl.Error, "cannot hold 1.5"),
        ({"count": np.nan}, hl.Error, "cannot hold nan"),
        ({"out": 2**31}, hl.Error, "cannot hold"),
    ],
)
def test_wrong_arguments(matrix: Any, keywords: Any, error: type[Exception], message: str) -> None:
    with pytest.raises(error, match=message):
        hl.loads(LIBRARY).mean(matrix, **keywords)


def test_a_fault_names_the_file_and_line(tmp_path: Path, vector: Any) -> None:
    path = tmp_path / "pick.ta"
    path.write_text("def pick(Tensor<double> x([n], Dense), long at) {\n  return x[at];\n}")
    pick = hl.load(path).pick
    assert pick(vector, 2) == 100
    with pytest.raises(hl.Error, match=r"(?s)pick.ta:2:.*return x\[at\];"):
        pick(vector, -1)
    with pytest.raises(TypeError, match="'at' is missing"):
        pick(vector)
