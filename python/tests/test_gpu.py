"""Calls on the GPU, as the stand-in driver plays it."""

import ctypes
import gc
import sys
from concurrent.futures import ThreadPoolExecutor
from types import ModuleType

import halley as hl
import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal

pytestmark = pytest.mark.usefixtures("stand_in")


class Foreign:
    """Another library's array, as far as DLPack goes."""

    __module__ = "foreign"

    def __init__(self, source):
        self.source, self.shape, self.streams = source, source.shape, []

    def __dlpack_device__(self):
        return self.source.__dlpack_device__()

    def __dlpack__(self, *, stream):
        self.streams.append(stream)
        return self.source.__dlpack__(stream=stream)


@pytest.fixture(autouse=True)
def foreign_library(monkeypatch):
    library = ModuleType("foreign")
    library.from_dlpack = Foreign
    monkeypatch.setitem(sys.modules, "foreign", library)


def on_gpu(source, **options):
    return hl.tensor(source, device="cuda", **options)


def address_of(array):
    capsule = array.__dlpack__(stream=1)
    get = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    tensor = get(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
    return ctypes.c_void_p.from_address(tensor).value


def test_one_operand_takes_the_call_to_the_gpu(matrix, vector):
    product = hl.compile("y[i] = A[i, j] * x[j]")
    result = product(A=on_gpu(matrix), x=vector)
    assert (result.device, hl.tensor(result, device="cpu").device) == ("cuda", "cpu")
    assert_array_equal(result, matrix @ vector)
    assert "y: runs on the GPU" in product.explain(A=on_gpu(matrix), x=vector)
    assert "GPU" not in product.explain(A=matrix, x=vector)
    assert repr(result) == "<halley.Tensor 3, float64, Dense, 3 entries, 24 bytes, on the GPU>"


@pytest.mark.parametrize("width", [32, 64])
def test_sparse_results_stay_there_and_share_their_pattern(matrix, width):
    a = on_gpu(matrix, index_width=width)
    square = hl.einsum("ij,kj->ik", a, matrix)
    doubled = hl.eval("B[i, j] = 2 * S[i, j]", S=square)
    assert doubled.device == "cuda"
    assert_array_equal(doubled.to_scipy().toarray(), 2 * (matrix @ matrix.T).toarray())
    assert np.shares_memory(doubled.arrays[1], square.arrays[1])


def test_data_is_not_copied_between_calls(capfd, monkeypatch):
    a = on_gpu(sp.random_array((50, 50), density=0.1, format="csr", rng=0))
    x = on_gpu(np.ones(50))
    monkeypatch.setenv("STAND_IN_COUNTS", "1")
    for _ in range(3):
        x = hl.einsum("ij,j->i", a, x)
    copies = [line for line in capfd.readouterr().err.splitlines() if "copies" in line]
    assert {line.split()[2] for line in copies} <= {"8"}
    x.to_numpy()
    assert "copies 400 bytes to the host" in capfd.readouterr().err


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("dtype", ["f4", "i8"])
def test_another_librarys_arrays_go_in_and_out(matrix, order, dtype):
    given = np.arange(8).reshape(4, 2).astype(dtype, order)
    x = Foreign(on_gpu(given))
    result = hl.einsum("ij,jk->ik", matrix.astype(dtype), x)
    assert isinstance(result, Foreign)
    assert x.streams == [1]
    del x
    gc.collect()
    assert_array_equal(hl.tensor(result), matrix @ given)


def test_a_borrowed_array_is_neither_copied_nor_written_nor_kept(vector, capfd, monkeypatch):
    x = Foreign(on_gpu(vector))
    hl.eval("y[i] = 2 * x[i]", x=x)
    monkeypatch.setenv("STAND_IN_COUNTS", "1")
    doubled, same = hl.eval("x[i] *= 2", x=x), hl.eval("y = x", x=x)
    kept = hl.tensor(x)
    assert "copies" not in capfd.readouterr().err
    assert len({address_of(each) for each in (x, doubled, same, kept)}) == 4
    assert_array_equal(x.source, vector)
    assert_array_equal(doubled.source, 2 * vector)
    assert_array_equal(kept, vector)


def test_programs_run_there_from_many_threads(matrix):
    program = hl.loads("""
        def power(Tensor<double> A([m, n], CSR), long steps) {
          Tensor<double> x([n], Dense); Tensor<double> y([m], Dense);
          x[j] = 1;
          for t in range(steps) { y[i] = A[i, j] * x[j]; x[j] = A[i, j] * y[i]; }
          return x;
        }""")
    a = on_gpu(matrix)
    with ThreadPoolExecutor(4) as pool:
        for steps, result in enumerate(pool.map(lambda n: program.power(a, n), range(6))):
            assert_allclose(result, program.power(matrix, steps))
    assert "runs on the host" not in program.power.explain(device="cuda")


def test_mistakes_are_named(matrix, monkeypatch):
    with pytest.raises(ValueError, match='"cpu" or "cuda"'):
        hl.tensor(matrix, device="tpu")
    with pytest.raises(BufferError, match="sparse"):
        on_gpu(matrix).__dlpack__()
    monkeypatch.setenv("STAND_IN_MEMORY", "100000")
    with pytest.raises(hl.Error, match="out of memory on the GPU"):
        on_gpu(np.ones(100_000))
    assert on_gpu(np.ones(10)).nnz == 10
