"""Results that keep their index arrays from call to call, or turn out to have an operand's."""

import gc
import multiprocessing
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import halley as hl
import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal

N = 300


def matrix(seed, format="CSR", dtype="f8"):
    made = sp.random_array((N, N), density=0.03, format="csr", rng=seed, dtype=dtype)
    return hl.tensor(made, format=format)


def with_new_values(tensor, step):
    statement = "B[i, j] = (A[i, j] > 0.1) .* A[i, j] .* sin(s * (A[i, j] - 0.3))"
    return hl.eval(statement, A=tensor, s=tensor.dtype.type(step + 1))


def share_indices(a, b):
    return all(np.shares_memory(x, y) for x, y in zip(a.arrays[:-1], b.arrays[:-1], strict=True))


def assert_same_bits(a, b):
    assert [x.tobytes() for x in a.arrays] == [x.tobytes() for x in b.arrays]


@pytest.mark.parametrize(
    ("format", "dtype"), [("CSR", "f8"), ("DCSR", "f4"), ("COO", "f8"), ("CSC", "f4")]
)
@pytest.mark.parametrize(
    "statement",
    [
        "C[i, j] = A[i, j] + B[i, j]",
        "C[i, j] = exp(A[i, j]) .* B[i, j] - x[j] .* A[i, j] + B[j, i] .* (i + 1)",
        "C[i, j] = A[j, i]",
        "C[i, j] = A[i, k] * B[k, j]",
        "C[i, j] = A[i, k] @(max, +) B[k, j]",
        "C[i, j] = A[k, i] * B[k, l] * A[l, j]",
        "C[i, j] = A[p[i], q[j]]",
        "C[i, j] = A[i, j]; C[p[i], q[j]] += B[i, j]",
    ],
)
def test_repeated_statement_keeps_its_pattern_and_its_bits(statement, format, dtype, monkeypatch):
    random = np.random.default_rng(0)
    fixed = {name: hl.tensor(random.integers(0, N, N)) for name in "pq" if f"{name}[" in statement}
    if "x[" in statement:
        fixed["x"] = random.random(N).astype(dtype)
    if ";" in statement:
        fixed["C"], statement = matrix(3, format, dtype), statement.split("; ")[1]
    operands = {name: matrix(ord(name), format, dtype) for name in "AB" if f"{name}[" in statement}
    run = hl.compile(statement)
    results = []
    for step in range(10):
        given = fixed | {name: with_new_values(old, step) for name, old in operands.items()}
        results.append(run(**given, format=format))
        with monkeypatch.context() as patch:
            patch.setenv("HALLEY_REUSE", "0")
            plain = run(**given, format=format)
        assert_same_bits(results[-1], plain)
    assert share_indices(results[-1], results[-2])
    assert not share_indices(results[-1], plain)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_forked_children_go_on_with_the_parents_patterns():
    A, B = matrix(1), matrix(2)
    run = hl.compile("C[i, j] = A[i, k] * B[k, j]")

    def last_of(steps, right=B):
        for step in steps:
            left = with_new_values(A, step)
            result = run(A=left, B=right)
            # A dense product will not do: NumPy's OpenBLAS can hang if a fork interrupts it.
            expected = left.to_scipy() @ right.to_scipy()
            assert_allclose(result.toarray(), expected.toarray(), atol=1e-13)
        return result

    def child():
        assert share_indices(last_of([7]), before)
        assert not share_indices(last_of(range(6), matrix(3)), before)

    before = last_of(range(6))
    with ThreadPoolExecutor(1) as pool:
        meanwhile = pool.submit(last_of, range(200))
        children = [multiprocessing.get_context("fork").Process(target=child) for _ in range(4)]
        for each in children:
            each.start()
        for each in children:
            each.join(60)
            each.kill()
    assert [each.exitcode for each in children] == [0] * 4
    assert share_indices(meanwhile.result(), before)


def test_pattern_that_depends_on_values_follows_them():
    A = matrix(0)
    for step in [0] * 6 + [1, 2]:
        for limit in 0.1, 0.3:
            B = with_new_values(A, step) if step else A
            kept = hl.eval("C[i, j] = select(B[i, j], B[i, j] > t)", B=B, t=limit)
            assert_array_equal(kept.to_numpy(), B.to_numpy() * (B.to_numpy() > limit))


def test_borrowed_subscripts_may_be_edited_between_calls():
    A, p = matrix(0), np.arange(N)
    for step in range(8):
        p[:2] = step // 6
        assert_array_equal(hl.eval("C[i, j] = A[p[i], j]", A=A, p=p).to_numpy(), A.to_numpy()[p])


def test_patterns_are_freed_with_their_operands():
    def resident_bytes():
        return 4096 * int(Path("/proc/self/statm").read_text().split()[1])

    given = sp.random_array((20_000, 20_000), density=0.002, format="csr", rng=0)
    sizes = []
    for _ in range(30):
        A = hl.tensor(given)
        for _ in range(6):
            hl.eval("C[i, j] = A[i, j] + A[j, i]", A=A)
        del A
        gc.collect()
        sizes.append(resident_bytes())
    assert sizes[-1] - sizes[4] < 100 << 20


def test_threads_repeat_one_statement_at_once():
    A, B = matrix(0), matrix(1)
    run = hl.compile("C[i, j] = A[i, k] * B[k, j] + A[j, i]")
    expected = A.to_numpy() @ B.to_numpy() + A.to_numpy().T
    with ThreadPoolExecutor(4) as pool:
        for result in pool.map(lambda _: run(A=A, B=B), range(60)):
            assert_allclose(result.to_numpy(), expected)


def test_result_with_an_operands_entries_shares_its_arrays():
    eye = sp.eye_array(N, format="csr")
    A = hl.tensor(matrix(0).to_scipy() + eye)
    shifted = hl.eval("C[i, j] = A[i, j] + s * I[i, j]", A=A, I=hl.tensor(eye), s=2.0)
    assert_array_equal(shifted.to_numpy(), A.to_numpy() + 2 * eye)
    assert share_indices(shifted, A)
    assert share_indices(hl.eval("C[i, j] = select(A[i, j], A[i, j] > -1)", A=A), A)


@pytest.mark.parametrize("format", ["CSR", "DCSR", "COO"])
def test_operands_with_equal_patterns_are_not_merged(format):
    A, B = matrix(0, format), with_new_values(matrix(0, format), 1)
    C = hl.eval("C[i, j] = A[i, j] - 2 * B[i, j]", A=A, B=B, format=format)
    assert_array_equal(C.to_numpy(), A.to_numpy() - 2 * B.to_numpy())
    assert share_indices(C, A)


def test_borrowed_operands_with_equal_patterns_are_not_shared():
    A = matrix(0).to_scipy()
    C = hl.eval("C[i, j] = A[i, j] + B[i, j]", A=A, B=2 * A, share=True)
    assert_array_equal(C.data, 3 * A.data)
    assert not np.shares_memory(C.indices, A.indices)


@pytest.mark.parametrize("size", [5, 30_000])
@pytest.mark.parametrize("stray", [False, True])
def test_transpose_of_a_symmetric_pattern_shares_it(size, stray):
    half = sp.random_array((size, size), density=min(0.4, 4 / size), rng=np.random.default_rng(0))
    given = sp.lil_array(half + 2 * half.T)
    given[0, size - 1], given[size - 1, 0] = 3, 0 if stray else 4
    a = hl.tensor(given.tocsr())
    transposed = hl.eval("C[i, j] = A[j, i]", A=a, format="csr")
    assert (transposed.to_scipy() != given.T).nnz == 0
    assert share_indices(transposed, a) != stray


@pytest.mark.parametrize("statement", ["y[i] = A[i, j] * x[j]", "y[j] = A[i, j] @(min, +) x[i]"])
@pytest.mark.parametrize("last", [0.3, 0.4])
def test_equal_values_change_no_bits(statement, last):
    given = sp.random_array((N, N), density=0.6, format="csr", rng=0)
    given.data[:], given.data[-1] = 0.3, last
    x = np.random.default_rng(0).random(N)
    a = hl.tensor(given)
    for _ in range(3):
        assert_array_equal(hl.eval(statement, A=a, x=x), hl.eval(statement, A=given, x=x))
