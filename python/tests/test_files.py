"""What `write` writes, SciPy reads, and the reverse."""

import gzip

import halley as hl
import numpy as np
import pytest
import scipy.io
import scipy.sparse as sp

MATRICES = {
    "general": np.array([[0.1, 0, 1e300], [0, -5e-324, 1 / 3]]),
    "not finite": np.array([[np.nan, np.inf, -np.inf]]),
    "symmetric": np.array([[1.5, 2], [2, 0]]),
    "skew": np.array([[0, 2.5], [-2.5, 0]]),
    "long": np.array([[2**62 + 1, 0], [-7, 3]]),
    "unsigned": np.array([[2**32 - 1, 0, 2]], dtype=np.uint32),
    "column": np.array([[1.0], [0.0], [3.0]]),
}


def dense(matrix):
    return matrix.toarray() if sp.issparse(matrix) else matrix


def copier(element, format, source, target):
    return hl.loads(f"""
        def copy() {{
          Tensor<{element}> A([?, ?], {format});
          A = read("{source}");
          write(A, "{target}");
          return A;
        }}""").copy


@pytest.mark.parametrize("name", MATRICES)
@pytest.mark.parametrize("layout", [np.asarray, sp.coo_array])
@pytest.mark.parametrize(("format", "ending"), [("Dense", "mtx"), ("CSC", "mtx.gz")])
def test_both_ways(name, layout, format, ending, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    matrix = MATRICES[name]
    scipy.io.mmwrite("theirs.mtx", layout(matrix))
    element = "double" if matrix.dtype.kind == "f" else "long"
    read = copier(element, format, "theirs.mtx", f"ours.{ending}")()
    np.testing.assert_array_equal(dense(read), matrix)
    np.testing.assert_array_equal(dense(scipy.io.mmread(f"ours.{ending}", spmatrix=False)), matrix)


def test_dense_without_rows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.tns.gz").write_bytes(gzip.compress(b"2 0\n0 3\n"))
    copier("double", "Dense", "empty.tns.gz", "ours.mtx")()
    assert scipy.io.mmread("ours.mtx", spmatrix=False).shape == (0, 3)


def test_path_or_bytes_in_the_wrong_place():
    with pytest.raises(TypeError, match="mmread reads a file"):
        hl.tensor("a.mtx")
    with pytest.raises(TypeError, match="a program is a str, not bytes"):
        hl.loads(b"def f() {}")
