"""Who may edit or free what, and when."""

import gc
import weakref
from pathlib import Path
from typing import Any

import halley as hl
import numpy as np
import pytest
from numpy.testing import assert_array_equal

PROGRAM = hl.loads("""
def twice(Tensor<double> A([m, n], CSR)) {
  A[i, j] = 2 * A[i, j];
  return A, A;
}
def same(Tensor<double> A([m, n], CSR), Tensor<double> x([n], Dense)) { return A, x; }
""")
SCALE = hl.compile("B[i, j] = A[i, j] .* x[j]")


def spoil(matrix: Any) -> None:
    for array in (matrix.data, matrix.indices, matrix.indptr):
        array[:] = -1


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("as_tensor", [False, True])
def test_one_tensor_returned_twice(matrix: Any, first: int, as_tensor: bool) -> None:
    expected = 2 * matrix.toarray()
    results = list(PROGRAM.twice(hl.tensor(matrix) if as_tensor else matrix))
    if not as_tensor:
        spoil(results[first])
    del results[first]
    # This would take the memory of anything that was freed too soon.
    PROGRAM.twice(-matrix)
    assert_array_equal(results[0].to_numpy() if as_tensor else results[0].toarray(), expected)


def test_an_argument_returned(matrix: Any, vector: Any) -> None:
    expected = matrix.toarray()
    same_matrix, same_vector = PROGRAM.same(matrix, vector)
    assert_array_equal(same_matrix.toarray(), expected)
    spoil(same_matrix)
    same_vector[:] = 0
    assert_array_equal(matrix.toarray(), expected)
    assert vector.all()


def test_inputs_edited_after_the_call(matrix: Any, vector: Any) -> None:
    expected = matrix.toarray() * vector
    plain, mixed = SCALE(A=matrix, x=vector), SCALE(A=matrix, x=hl.tensor(vector))
    held = hl.tensor(matrix)
    spoil(matrix)
    spoil(held.to_scipy())
    assert_array_equal(plain.toarray(), expected)
    assert_array_equal(mixed.to_numpy(), expected)
    assert_array_equal(SCALE(A=held, x=vector).to_numpy(), expected)


def test_a_view_keeps_a_deleted_input_alive(matrix: Any, vector: Any) -> None:
    given = matrix.copy()
    given.indices = given.indices.copy()
    indices = weakref.ref(given.indices)
    result = SCALE(A=given, x=vector, share=True)
    del given
    assert not result.indices.flags.writeable
    assert_array_equal(result.toarray(), matrix.toarray() * vector)
    assert indices() is not None
    del result
    assert indices() is None


def test_tensors_share_their_indices(matrix: Any, vector: Any) -> None:
    held = hl.tensor(matrix)
    result = SCALE(A=held, x=vector)
    shared = list(map(np.shares_memory, result.arrays, held.arrays))
    assert shared == [True, True, False]


def test_out_may_be_an_input(matrix: Any) -> None:
    square, x = matrix[:, :3], np.array([1.0, 2.0, 3.0])
    expected = square @ x
    assert hl.einsum("ij,j->i", square, x, out=x) is x
    assert_array_equal(x, expected)
    with pytest.raises(hl.Error, match="out has shape"):
        hl.einsum("ij,j->i", square, x, out=np.zeros((2, 3)))
    with pytest.raises(TypeError, match="Cannot cast"):
        hl.einsum("ij,j->i", square, x, out=np.zeros(3, int))
    with pytest.raises(TypeError, match="one dense result"):
        PROGRAM.twice(matrix, out=x)


def resident_pages() -> int:
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1])


def test_memory_stays_flat(matrix: Any, vector: Any) -> None:
    held, wrong = hl.tensor(matrix), matrix.copy()
    spoil(wrong)

    def call(rounds: int) -> None:
        for _ in range(rounds):
            SCALE(A=matrix, x=vector.copy(), share=True)
            PROGRAM.twice(held)
            hl.einsum("ij,j->i", matrix, vector)
            for operands in ({"A": matrix, "x": np.ones(5)}, {"A": wrong, "x": vector}):
                with pytest.raises(hl.Error):
                    SCALE(**operands)

    call(500)
    before = resident_pages()
    call(10_000)
    # A leak of 32 bytes a round would be 78 pages.
    assert resident_pages() - before < 64
