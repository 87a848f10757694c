"""Statements that have two plans, on data that picks each."""

import halley as hl
import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal

RNG = np.random.default_rng(0)


def scattered(shape, count):
    at = tuple(RNG.integers(0, size, count) for size in shape)
    return sp.coo_array((RNG.random(count) + 1, at), shape=shape)


@pytest.mark.parametrize("columns", [40, 10**12])
def test_column_sums_are_dense_only_if_that_is_small(columns):
    a = scattered((30, columns), 200).tocsr()
    result = hl.eval("P[i, j] = A[i, j] / SUM(A[k, j])", A=a)
    slots = np.unique(a.indices, return_inverse=True)[1]
    assert_allclose(result.data, a.data / np.bincount(slots, a.data)[slots])


@pytest.mark.parametrize("share", [0.01, 0.5])
@pytest.mark.parametrize("sign", ["", "!"])
def test_dense_product_under_a_dense_mask(share, sign):
    a, b, mask = RNG.random((70, 80)), RNG.random((80, 90)), RNG.random((70, 90)) < share
    product = hl.compile(f"C[i, k]<{sign}M> = A[i, j] * B[j, k]")
    assert_allclose(product(A=a, B=b, M=mask), (mask != bool(sign)) * (a @ b))


@pytest.mark.parametrize("count", [5, 500])
def test_sampled_product_copies_only_what_it_reads_often(count):
    a, u, v = scattered((20, 100), count).tocsr(), RNG.random((20, 9)), RNG.random((9, 100))
    result = hl.eval("C[i, j] = A[i, j] .* (U[i, r] * V[r, j])", A=a, U=u, V=v)
    assert_allclose(result.toarray(), a.toarray() * (u @ v))


@pytest.mark.parametrize("length", [3, 127, 128, 100_000])
@pytest.mark.parametrize("dtype", ["f4", "i8"])
def test_dense_extremes_take_the_first_of_a_tie_or_of_the_nans(length, dtype):
    a = RNG.integers(0, 50, (4, length)).astype(dtype)
    if dtype == "f4":
        a[0, 1:], a[1], a[2] = np.nan, -np.inf, np.inf
    assert_array_equal(hl.eval("y[i] = ARGMIN(A[i, j])", A=a), a.argmin(1))
    assert [hl.eval("s = ARGMAX(x[i])", x=row) for row in a] == list(a.argmax(1))


@pytest.mark.parametrize("shape", [(900,), (300, 400), (10**12, 9), (30, 40, 50)])
@pytest.mark.parametrize("count", [100, 30_000])
def test_unsorted_coo_is_summed_and_keeps_its_zeros(shape, count):
    given = scattered(shape, count)
    given.data[::3] = 0
    result = hl.tensor(given).to_scipy()
    given.sum_duplicates()
    order = np.lexsort(given.coords[::-1])
    assert_array_equal(result.coords, [each[order] for each in given.coords])
    assert_allclose(result.data, given.data[order])
