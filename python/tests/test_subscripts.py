"""Computed subscripts, and where an index's size comes from."""

import halley as hl
import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_array_equal

X = np.array([10.0, 20, 30, 40, 50])
P = np.array([4, 0, 0])


def test_a_size_comes_from_an_operand_the_target_or_sizes():
    assert_array_equal(hl.eval("y[i] = x[p[i]]", x=X, p=P), X[P])
    assert_array_equal(hl.eval("y[i] = x[i + 1]", x=X, y=np.zeros(2)), [20, 30])
    pool = hl.compile("y[i] = MAX(x[2 * i + w])")
    assert_array_equal(pool(x=X, sizes={"i": 2, "w": 2}), [20, 40])
    assert_array_equal(pool(x=X, sizes={"i": 3, "w": 1}), [10, 30, 50])
    assert "loop order" in pool.explain(x=X, sizes={"i": 3, "w": 1})


@pytest.mark.parametrize(
    ("statement", "sizes", "message"),
    [
        ("y[i] = x[i + 1]", None, "sizes="),
        ("y[i] = MAX(x[i + w])", {"i": 2}, "sizes="),
        ("y[i] = x[i]", {"i": 2}, "size 2 in 'y' but 5 in 'x'"),
        ("y[i] = x[i + 1]", {"i": -1}, "cannot be negative"),
        ("y[i + 1] = x[i]", None, "pass y= too"),
    ],
)
def test_a_missing_or_wrong_size_is_named(statement, sizes, message):
    with pytest.raises(hl.Error, match=message):
        hl.eval(statement, x=X, sizes=sizes)


@pytest.mark.parametrize("sizes", [{"i": 2.5}, {"i]; print(1": 2}, {0: 2}])
@pytest.mark.filterwarnings("ignore:.* does not use")
def test_sizes_are_names_and_whole_numbers(sizes):
    with pytest.raises(TypeError):
        hl.eval("y[i] = x[i + 1]", x=X, sizes=sizes)


def test_an_operand_may_be_called_sizes():
    assert_array_equal(hl.eval("y[i] = 2 * sizes[i]", sizes=X), 2 * X)


def test_a_scatter_leaves_the_passed_target_alone():
    count = np.zeros(5, np.int64)
    assert_array_equal(hl.eval("count[p[i]] += 1", count=count, p=P), [2, 0, 0, 0, 1])
    with pytest.raises(hl.Error, match="subscript 5 is out of range: 'count' has size 5"):
        hl.eval("count[p[i] + 1] += 1", count=count, p=P)
    assert not count.any()


def test_a_target_may_have_any_subscripts_and_assigner():
    moved = hl.eval("y[where(x[i] == 20, 0, min(i, 1))] max= x[i]", x=X, y=np.zeros(2))
    assert_array_equal(moved, [20, 50])
    assert_array_equal(hl.eval("x[i] /= 10", x=X), X / 10)
    assert_array_equal(hl.eval("at = find(x[i] > 25)", x=X), [2, 3, 4])


def test_a_sparse_operand_or_subscript_keeps_a_gather_sparse():
    A = sp.csr_array(np.array([[0, 1, 0, 0, 2], [3, 0, 0, 0, 0]]))
    picked = hl.eval("B[i, j] = A[i, p[j]]", A=A, p=P)
    assert_array_equal(picked.toarray(), A.toarray()[:, P])
    assert_array_equal(hl.eval("B[i, j] = x[A[i, j]]", A=A, x=X).data, [20, 30, 40])


def test_a_sweep_does_not_write_its_argument():
    total = hl.loads("""
        def total(Tensor<double> x([n], Dense)) {
          for t in range(1, dim(x, 0)) { x[t] += x[t - 1]; }
          return x;
        }""").total
    given = X.copy()
    assert_array_equal(total(given), X.cumsum())
    assert_array_equal(given, X)
