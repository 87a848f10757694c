"""hl.vjp. test_torch.py holds more gradients against finite differences."""

import halley as hl
import numpy as np
import pytest
import scipy.sparse as sp

PROGRAM = hl.loads("""
def both(Tensor<float> A([m, n], CSC), Tensor<double> x([n], Dense),
         long power = 2, double by = 3) {
  Tensor<double> y([m], Dense);
  y[i] = A[i, j] * x[j];
  print("forward");
  return y, by * SUM(pow(x[j], power));
}
def spectrum(Tensor<double> A([n, n], Dense)) {
  Tensor<double> w([n], Dense);
  w, A = eigh(A);
  return w;
}""")


def test_einsum(matrix, vector):
    cotangent = np.array([1.0, 2, 3])
    for head in ["ij,j->i"], [hl.einsum, "ij,j->i"]:
        result, pull_back = hl.vjp(*head, matrix, vector)
        by_matrix, by_vector = pull_back(cotangent)
        assert (result == matrix @ vector).all() and (by_vector == cotangent @ matrix).all()
        assert sp.issparse(by_matrix) and (by_matrix.indices == matrix.indices).all()
        assert by_matrix.data.tolist() == [1, 100, 3, 30, 3000]


def test_statement(matrix):
    held = hl.tensor(matrix)
    result, pull_back = hl.vjp("B[i, j] = s * A[i, j] .* p[j]", A=held, s=2.0, p=[1, 2, 3, 4])
    found = pull_back(result.with_values([1] * 5))
    assert found["p"] is None and found["s"] == 29
    assert found["A"].data.tolist() == [2, 6, 2, 4, 8]
    assert np.shares_memory(found["A"].arrays[1], held.arrays[1])


def test_program(matrix, vector, capsys):
    _, pull_back = hl.vjp(PROGRAM.both, matrix, vector)
    by_matrix, by_vector = pull_back(None, 1)
    assert (by_vector == 6 * vector).all() and by_matrix.nnz == 5 and not by_matrix.data.any()
    assert (by_matrix.format, by_matrix.dtype) == ("csr", float)
    assert (pull_back((np.ones(3), 0.0))[1] == matrix.sum(0)).all()
    assert capsys.readouterr().out == "forward\n"
    with pytest.raises(hl.Error, match="shape"):
        pull_back(np.ones(4), None)


def test_random_numbers_are_drawn_once(vector):
    result, pull_back = hl.vjp("y[i] = x[i] .* random()", x=vector, seed=7)
    assert np.allclose(pull_back(np.ones(4))["x"] * vector, result)


def test_a_gradient_is_not_the_cotangent_itself(vector):
    assert not np.shares_memory(hl.vjp("i->i", vector)[1](vector)[0], vector)


def test_what_has_no_gradient_is_named(vector):
    with pytest.raises(hl.Error, match="<string>:11:10: error: no gradient goes through eigh"):
        hl.vjp(PROGRAM.spectrum, np.eye(2))[1](np.ones(2))
    with pytest.raises(hl.Error, match="complex"):
        hl.vjp("y[i] = complex(x[i], 1)", x=vector)[1](vector)
