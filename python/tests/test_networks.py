"""Products of many operands, whose order is chosen from their sizes and entries."""

import string
from itertools import pairwise

import halley as hl
import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal
from test_einsum import densify, in_some_format


@pytest.mark.parametrize("seed", range(40))
def test_random_network(seed):
    random = np.random.default_rng(seed)
    sizes = dict(zip("abcdefg", random.choice([1, 2, 5, 9], 7), strict=True))
    inputs = [
        "".join(random.choice(list(sizes), random.choice([2, 2, 3]), replace=False))
        for _ in range(random.integers(3, 12))
    ]
    output = "".join(random.permutation(sorted(set("".join(inputs))))[: random.integers(4)])
    dtype = random.choice(["f8", "i8"])
    arrays = [random.integers(-2, 3, [sizes[x] for x in each]).astype(dtype) for each in inputs]
    subscripts = ",".join(inputs) + "->" + output
    result = hl.einsum(subscripts, *(in_some_format(each, random) for each in arrays))
    assert_array_equal(densify(result), np.einsum(subscripts, *arrays, optimize="greedy"))


def test_long_chain():
    random = np.random.default_rng(0)
    sizes = random.integers(1, 60, 41)
    matrices = [random.random(sizes[at : at + 2]) / sizes[at] for at in range(40)]
    letters = string.ascii_letters
    subscripts = ",".join(letters[at : at + 2] for at in range(40)) + "->a" + letters[40]
    assert_allclose(hl.einsum(subscripts, *matrices, optimize=False), np.linalg.multi_dot(matrices))


@pytest.mark.parametrize("shape", [(4, 300_000), (300_000, 4)])
def test_one_compilation_suits_tall_and_wide(shape):
    """The wrong order needs 700 GB."""
    U = np.ones(shape)
    assert (hl.einsum("ir,jr,jl->il", U, U, U) == U.size).all()


def test_result_of_a_huge_dimension_stores_no_rows():
    n = 5_000_000_000
    A = sp.coo_array(([2.0, 3.0], ([7, n - 1], [n - 1, 4])), shape=(n, n))
    product = hl.einsum("ij,jk->ik", A, A)
    assert product.format == "coo"
    assert (*product.coords, product.data) == ([7], [4], [6])


@pytest.mark.parametrize("length", [3, 500])
def test_gather_with_few_or_repeating_subscripts(length):
    random = np.random.default_rng(0)
    dense = random.integers(-2, 3, (6, 9)).astype(float)
    A, u = sp.csr_array(dense), random.integers(5, size=length).astype(float)
    p, q = random.integers(6, size=length), random.integers(9, size=length)
    picked = dense[np.ix_(p, q)]
    assert_array_equal(hl.eval("y[j] = u[i] * A[p[i], j]", u=u, A=A, p=p), u @ dense[p])
    assert_array_equal(hl.eval("y[i] = A[p[i], q[j]] * u[j]", u=u, A=A, p=p, q=q), picked @ u)
    assert hl.eval("s = SUM(A[p[i], q[j]])", A=A, p=p, q=q) == picked.sum()


@pytest.mark.parametrize("name", ["MAX", "MIN", "ARGMAX", "ARGMIN"])
@pytest.mark.parametrize("dtype", ["f8", "i8"])
def test_extreme_over_a_background(name, dtype):
    random = np.random.default_rng(0)
    shares = np.linspace(0, 1, 40)[:, None]
    dense = (random.integers(1, 9, (40, 7)) * (random.random((40, 7)) < shares)).astype(dtype)
    x = random.integers(-9, 9, 7).astype(dtype)
    for special in [x[3], np.nan, np.inf] if dtype == "f8" else [x[3]]:
        x[3] = special
        for A in sp.csr_array(dense), sp.csc_array(dense):
            result = hl.eval(f"y[i] = {name}(abs(A[i, j] - x[j]))", A=A, x=x)
            assert_array_equal(result, getattr(abs(dense - x), name.lower())(axis=1))
            result = hl.eval(f"y[j] = {name}(abs(A[i, j] - x[j]))", A=A, x=x)
            assert_array_equal(result, getattr(abs(dense - x), name.lower())(axis=0))


def test_coordinate_of_an_extreme_over_a_background_follows_the_entries():
    """Every point would be 10^12 steps."""
    n = 1_000_000
    A, x = 3 * sp.eye_array(n, format="csr"), np.linspace(0, 1, n)
    assert_array_equal(hl.eval("y[i] = ARGMAX(A[i, j] - x[j])", A=A, x=x), np.arange(n))
    assert_array_equal(hl.eval("y[j] = ARGMIN(A[i, j] - x[j])", A=A, x=x), np.arange(n) == 0)


@pytest.mark.parametrize("factors", [3, 4])
def test_reduction_around_a_chain_of_sparse_products(factors):
    A = sp.random_array((300, 300), density=0.02, format="csr", rng=0).ceil()
    chain = " * ".join(f"A[{a}, {b}]" for a, b in pairwise("iklm"[:factors] + "j"))
    expected = np.linalg.matrix_power(A.toarray(), factors)
    assert_array_equal(hl.eval(f"y[i] = MAX({chain})", A=A).clip(0), expected.max(axis=1))


def test_index_is_summed_away_before_it_meets_the_large_operand():
    """One nest would take 10^12 steps."""
    T, P = np.ones((500_000, 2, 2)), np.ones((500_000, 2))
    assert (hl.einsum("mni,ji,jn->m", T, P, P) == 2_000_000).all()


def test_vector_is_contracted_before_an_outer_product():
    """The product of T and C alone would need 4 TB."""
    n = 500_000
    result = hl.einsum("ji,lkj,mk->lm", sp.eye_array(n), np.ones((2, 2, n)), np.ones((n, 2)))
    assert (result == 2 * n).all()
