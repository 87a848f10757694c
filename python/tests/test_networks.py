"""Products of many operands, whose order is chosen from their sizes and entries."""

import string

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
