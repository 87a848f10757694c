"""What is borrowed, what is copied, and what is refused."""

import pickle
from typing import Any

import halley as hl
import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_array_equal

COPY = hl.compile("B[i, j] = A[i, j]")


@pytest.mark.parametrize("name", ["csr", "csc", "coo"])
@pytest.mark.parametrize("width", [np.int32, np.int64])
def test_canonical_arrays_are_borrowed(matrix: Any, name: str, width: type) -> None:
    coords = [array.astype(width) for array in matrix.tocoo().coords]
    given = sp.coo_array((matrix.data, coords), shape=matrix.shape).asformat(name)
    result = COPY(A=given, copy=False, share=True)
    last = (lambda array: array.coords[1]) if name == "coo" else (lambda array: array.indices)
    assert last(result).dtype == width
    assert np.shares_memory(last(result), last(given))
    assert (result.format, result.nnz) == (name, 5)
    assert_array_equal(result.toarray(), matrix.toarray())


@pytest.mark.parametrize("order", ["C", "F"])
def test_read_only_arrays_are_borrowed(matrix: Any, order: str) -> None:
    dense = matrix.toarray(order)
    dense.flags.writeable = False
    assert_array_equal(COPY(A=dense, copy=False), dense)


def unsorted_csr() -> Any:
    matrix = sp.csr_array(([1.0, 2.0, 3.0, 4.0], [2, 0, 2, 1], [0, 3, 4]), shape=(2, 3))
    matrix.has_canonical_format = True
    return matrix


NEED_COPIES = {
    "stale flag": unsorted_csr(),
    "unsorted coo": sp.coo_array(([1.0, 2.0, 3.0], ([1, 0, 1], [1, 2, 1]))),
    "bsr": sp.bsr_array(np.eye(4), blocksize=(2, 2)),
    "dia": sp.eye_array(3),
    "lil": sp.lil_matrix(np.eye(3)),
    "int8": sp.csr_array(np.eye(3, dtype=np.int8)),
    "strided": np.arange(12.0).reshape(3, 4)[::2, ::-1],
    "broadcast": np.broadcast_to(1.0, (2, 3)),
    "big-endian": np.eye(2, dtype=">f8"),
    "unaligned": np.frombuffer(bytes(33), offset=1).reshape(2, 2),
}


@pytest.mark.parametrize("name", NEED_COPIES)
def test_others_are_copied_and_left_alone(name: str) -> None:
    given = NEED_COPIES[name]
    before = pickle.dumps(given)
    result = COPY(A=given, format="dense")
    assert pickle.dumps(given) == before
    assert_array_equal(result, given.toarray() if sp.issparse(given) else given)
    with pytest.raises(ValueError, match="copy=False"):
        COPY(A=given, copy=False)


def test_mixed_index_widths(matrix: Any) -> None:
    wide = hl.tensor(matrix, index_width=64).to_scipy()
    add = hl.compile("C[i, j] = A[i, j] + B[i, j]")
    assert_array_equal(add(A=matrix, B=wide).toarray(), 2 * matrix.toarray())
    assert add(A=matrix, B=hl.tensor(wide)).arrays[1].tolist() == matrix.indices.tolist()
    with pytest.raises(ValueError, match="copy=False"):
        add(A=matrix, B=wide, copy=False)


@pytest.mark.parametrize("dtype", [np.float64, np.int8])
@pytest.mark.parametrize(
    ("array", "contents", "message"),
    [
        ("indices", [0, 4, 0, 1, 3], "crd1 is out of range at position 1"),
        ("indices", [2, 0, -1, 1, 3], "crd1 is out of range at position 2"),
        ("indices", [0, 2], "crd1 has 2 elements but needs 5"),
        ("indptr", [0, 2, 2, 9], "crd1 has 5 elements but needs 9"),
        ("indptr", [0, 99, 2, 5], "pos1 descends"),
        ("indptr", [0, 2, 2, -5], "crd1"),
        ("indptr", [1, 2, 2, 5], "pos1 does not start at 0"),
        ("indptr", [0, 2], "pos1 has 2 elements but needs 4"),
        ("data", [1], "values has 1 elements but needs 5"),
    ],
)
def test_wrong_arrays(matrix: Any, dtype: type, array: str, contents: Any, message: str) -> None:
    given = matrix.astype(dtype)
    setattr(given, array, np.array(contents, getattr(given, array).dtype))
    with pytest.raises(hl.Error, match=message):
        COPY(A=given)


def test_wrong_coordinates(matrix: Any) -> None:
    given = matrix.tocoo()
    given.coords[0][0] = 3
    with pytest.raises(hl.Error, match="crd0 is out of range"):
        hl.tensor(given)
    given.coords = (given.coords[0] / 2, given.coords[1])
    with pytest.raises(TypeError, match="vectors of integers"):
        hl.tensor(given)


@pytest.mark.parametrize(
    "given",
    [
        np.eye(2, dtype="G"),
        sp.csr_array(np.eye(2, dtype="g")),
        np.eye(2, dtype="m8[s]"),
        ["text"],
        None,
    ],
)
def test_wrong_types(given: Any) -> None:
    with pytest.raises(TypeError, match="integers, reals and complex parts"):
        COPY(A=given)


def test_limits() -> None:
    with pytest.raises(hl.Error, match="rank is 1 to 8, not 9"):
        hl.tensor(np.ones([1] * 9))
    with pytest.raises(hl.Error, match="cannot hold"):
        hl.tensor(np.array([2**63], np.uint64))
    huge = sp.coo_array(([1.0], ([2**40], [5])))
    assert hl.einsum("ij->", huge) == 1
    with pytest.raises(hl.Error, match="too large for 32-bit"):
        hl.tensor(huge, index_width=32)
    with pytest.raises(hl.Error, match="memory"):
        COPY(A=huge, format="dense")


def test_tensor(matrix: Any) -> None:
    held = hl.tensor(matrix, format="dcsr", dtype=np.float32)
    assert repr(held) == "<halley.Tensor 3 x 4, float32, DCSR, 5 entries, 68 bytes>"
    assert_array_equal(held.to_numpy(), matrix.toarray())
    assert_array_equal(held.to_scipy().indptr, matrix.indptr)
    assert not any(array.flags.writeable for array in held.arrays)
    assert hl.tensor(np.ones((2, 2, 2)), format="csf").to_scipy().format == "coo"
    assert_array_equal(np.asarray(hl.tensor([[1, 2]])), [[1, 2]])
    with pytest.raises(TypeError, match="to_numpy"):
        np.asarray(held)


@pytest.mark.parametrize("dtype", ["<u8", ">u8"])
def test_uint64_never_turns_negative(dtype: str) -> None:
    assert COPY(A=np.array([[2**63 - 1]], dtype)).item() == 2**63 - 1
    with pytest.raises(hl.Error, match="cannot hold"):
        COPY(A=np.array([[2**63]], dtype))


def test_a_mask_is_never_dropped() -> None:
    masked = np.ma.masked_equal([[1.0, -9.0]], -9.0)
    sparse = sp.csr_array(masked.data)
    sparse.data = masked[0]

    class Wrapper:
        def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
            return masked

    program = hl.loads("def use(Tensor<double> A([m, n], Dense)) {}")
    calls = [lambda A: COPY(A=A), lambda A: hl.einsum("ij->", A), hl.tensor, program.use]
    for call in calls:
        for given in masked, masked[0, 1], [masked[0]], sparse, Wrapper():
            with pytest.raises(TypeError, match="mask"):
                call(given)
    with pytest.raises(TypeError, match="mask"):
        COPY(A=masked.filled(0), out=masked)


@pytest.mark.parametrize(
    ("rank", "given", "shown"),
    [
        (1, "sparse", "COO"),
        (2, "csf", "DCSR"),
        (2, "{CU, CU}, {1, 0}", "DCSC"),
        (2, "{D, D}, {1, 0}", "{D, D}, {1, 0}"),
        (3, "sparse", "CSF"),
        (3, "{CN, S, S}", "COO"),
        (3, "modegeneric", "{CN, S, D}"),
    ],
)
def test_a_format_has_one_name(rank: int, given: str, shown: str) -> None:
    assert hl.tensor(np.ones((2,) * rank), format=given).format == shown
