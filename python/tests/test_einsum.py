"""halley.einsum against numpy.einsum."""

import os
from typing import Any

import halley as hl
import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_array_equal

DTYPES = ["f8", "f8", "f8", "f4", "i4", "i8", "i1", "u2", "u4", "?"]
CASES = int(os.environ.get("HALLEY_EINSUM_CASES", "60"))


def densify(result: Any) -> Any:
    if isinstance(result, hl.Tensor):
        return result.to_numpy()
    return result.toarray() if sp.issparse(result) else result


def in_some_format(array: Any, random: np.random.Generator) -> Any:
    if array.ndim == 0:
        return array
    choices = [array, np.asfortranarray(array), np.flip(np.flip(array).copy()), sp.coo_array(array)]
    if array.ndim == 2:
        choices += [sp.csr_array(array), sp.csc_matrix(array), sp.dok_array(array)]
    if random.random() < 0.25 and array.dtype.str[1:] in ("f8", "f4", "i4", "i8"):
        levels = ", ".join(random.choice(["D", "CU", "LU"], array.ndim))
        order = ", ".join(map(str, random.permutation(array.ndim)))
        width = int(random.choice([32, 64]))
        return hl.tensor(array, format=f"{{{levels}}}, {{{order}}}", index_width=width)
    return choices[random.integers(len(choices))]


def random_call(random: np.random.Generator) -> tuple[str, list[Any]]:
    sizes = {label: random.choice([0, 1, 2, 3, 4, 5, 5, 6, 7]) for label in "ijkL"}
    batch = list(random.integers(1, 4, random.choice([0, 0, 0, 1, 2])))
    common = random.choice(DTYPES)
    terms, arrays = [], []
    for _ in range(random.integers(1, 4)):
        labels = "".join(random.choice(list(sizes), random.choice([0, 1, 2, 2, 2, 3])))
        own = {label: 1 if random.random() < 0.1 else size for label, size in sizes.items()}
        shape = batch[random.integers(len(batch) + 1) :] + [own[label] for label in labels]
        # Small whole numbers, so that the order of a sum cannot matter.
        array = random.integers(-3, 4, shape) * (random.random(shape) < 0.6)
        dtype = np.dtype(common if random.random() < 0.7 else random.choice(DTYPES))
        terms.append("..." * bool(batch) + labels)
        arrays.append(np.array(abs(array) if dtype.kind == "u" else array).astype(dtype))
    subscripts = ",".join(terms)
    if random.random() < 0.7:
        used = random.permutation([label for label in sizes if label in subscripts])
        subscripts += "->" + "..." * bool(batch) + "".join(used[: random.integers(4)])
    return subscripts, arrays


@pytest.mark.parametrize("seed", range(CASES))
def test_agrees_with_numpy(seed: int) -> None:
    random = np.random.default_rng(seed)
    subscripts, arrays = random_call(random)
    expected = np.einsum(subscripts, *arrays)
    result = hl.einsum(subscripts, *(in_some_format(array, random) for array in arrays))
    if isinstance(result, hl.Tensor):
        result = result.to_numpy().astype(expected.dtype)
    assert_array_equal(densify(result), expected, subscripts, strict=True)


@pytest.mark.parametrize(
    ("subscripts", "formats", "expected"),
    [
        ("ij,j->i", "csr dense", np.ndarray),
        ("ij,jk->ik", "csr dense", np.ndarray),
        ("ij,jk->ik", "csr csr", sp.csr_array),
        ("ij,ik,jk->ij", "csc dense dense", sp.csc_array),
        ("ij->ji", "csr", sp.csc_array),
        ("ij->ji", "coo", sp.coo_array),
        ("ij,j->i", "csr coo", sp.coo_array),
        ("ij,k->ijk", "csr dense", sp.coo_array),
        ("ii", "csr", np.float64),
    ],
)
def test_result_is_sparse_if_operands_limit_it(
    subscripts: str, formats: str, expected: type
) -> None:
    terms = subscripts.partition("->")[0].split(",")
    arrays = [np.arange(3.0 ** len(term)).reshape([3] * len(term)) for term in terms]
    operands = [
        array if name == "dense" else sp.coo_array(array).asformat(name)
        for array, name in zip(arrays, formats.split(), strict=True)
    ]
    result = hl.einsum(subscripts, *operands)
    assert type(result) is expected
    assert_array_equal(densify(result), np.einsum(subscripts, *arrays))


def test_format_overrides(matrix: Any) -> None:
    assert_array_equal(hl.einsum("ij->ij", matrix, format="dense"), matrix.toarray())
    assert hl.einsum("ij->ij", matrix, format="dcsr").format == "DCSR"
    with pytest.raises(ValueError, match="is not a format"):
        hl.einsum("ij->ij", matrix, format="ell")
    with pytest.raises(hl.Error, match="rank 2, not 1"):
        hl.einsum("ij->i", matrix, format="csr")


def test_lists_of_numbers(matrix: Any, vector: Any) -> None:
    assert_array_equal(hl.einsum(matrix, [0, 1], vector, [1]), matrix @ vector)
    assert_array_equal(hl.einsum(matrix, [..., 1], vector, [1], [...]), matrix @ vector)


def test_narrow_integers_wrap() -> None:
    large = np.full(3, 100, np.int8)
    assert hl.einsum("i,i", large, large) == np.einsum("i,i", large, large)


@pytest.mark.parametrize(
    ("subscripts", "message"),
    [
        ("ij", "subscripts for 1 operands"),
        ("ij,jk", "has 1 dimensions"),
        ("i,j", "has 2 dimensions"),
        ("ij,j->k", "is in no input"),
        ("ij,j->ii", "more than once"),
        ("i1,j", "are letters"),
        ("ij,j->i->i", "are letters"),
        ("...j,j->", "needs a '...'"),
        ("ji,j->i", "size 3 in 'operand0' but 4 in 'operand1'"),
    ],
)
def test_refuses_what_numpy_does(matrix: Any, vector: Any, subscripts: str, message: str) -> None:
    with pytest.raises(ValueError):
        np.einsum(subscripts, matrix.toarray(), vector)
    with pytest.raises(hl.Error, match=message):
        hl.einsum(subscripts, matrix, vector)


@pytest.mark.parametrize(
    ("row", "dtype", "out_dtype"),
    [
        ([200] * 300, "u1", "i8"),
        ([200] * 300, "u1", ">u8"),
        ([True] * 300, "?", "i2"),
        ([100_000] * 3, "i4", "i8"),
        ([2**40], "i8", "f8"),
        ([2**14, 1], "f4", "f8"),
        ([2**14, 1], "f4", "c16"),
        ([2**14, 1], "f4", "g"),
    ],
)
@pytest.mark.parametrize("make", [np.asarray, sp.csr_array])
def test_a_wider_out_sets_the_type(row: list[int], dtype: str, out_dtype: str, make: Any) -> None:
    given, out = np.array([row, row], dtype), np.zeros(2, out_dtype)
    hl.einsum("ij,ij->i", make(given), given, out=out)
    assert out.tolist() == [sum(value * value for value in row)] * 2


@pytest.mark.parametrize(
    ("value", "dtype", "out_dtype"),
    [(2**31 - 1, "i4", "i8"), (2**40, "i8", "f8"), (2**24 - 1, "f4", "f8")],
)
@pytest.mark.parametrize("subscripts", ["ij->i", "ij,ij->i", "ij,jk->ik", "ij,ij->"])
@pytest.mark.parametrize("make", [np.asarray, sp.csr_array])
def test_a_wider_out_needs_no_copy(
    value: int, dtype: str, out_dtype: str, subscripts: str, make: Any
) -> None:
    given = np.array([[value, 2], [0, 4]], dtype)
    others = [given] * subscripts.count(",")
    expected = np.einsum(subscripts, given, *others, dtype=out_dtype)
    out = np.zeros_like(expected)
    hl.einsum(subscripts, make(given), *others, out=out, copy=False)
    assert_array_equal(out, expected)
