"""Intel MKL. It has no SDDMM, masked product, tensors or reader."""

import ctypes
from collections.abc import Callable
from functools import partial
from pathlib import Path

import scipy.sparse as sp

from peers.checksum import Deferred
from peers.native import CsrPointers, Handle, Library
from peers.operands import COLUMNS, DAMPING, Array, Operands, Ways, empty, empty_complex

# From MKL's headers.
_FROM_ZERO, _PLAIN, _TRANSPOSE, _BY_ROW = 0, 10, 11, 101
_COUNT_STAGE, _VALUES_STAGE = 91, 92
_INTEL_THREADS = 0
_EXPECTED_CALLS = 1000


class _Description(ctypes.Structure):
    _fields_ = (("type", ctypes.c_int), ("mode", ctypes.c_int), ("diag", ctypes.c_int))


class _Complex(ctypes.Structure):
    _fields_ = (("real", ctypes.c_double), ("imag", ctypes.c_double))


_GENERAL = _Description(20)
_ZERO, _ONE = _Complex(0, 0), _Complex(1, 0)


class Mkl:
    """MKL's kernels. Loading the library `as_intel` first gives any processor Intel's code."""

    def __init__(self, given: Operands, as_intel: Path | None) -> None:
        self._given, self._name = given, "mkl-as-intel" if as_intel else "mkl"
        self._vendor_override = as_intel and Library(as_intel, ctypes.RTLD_GLOBAL)
        self._mkl = Library("libmkl_rt.so")
        # Beside another OpenMP library, MKL would fall back on its GNU threading layer.
        self._mkl.call("MKL_Set_Threading_Layer", _INTEL_THREADS)
        # MKL borrows its operands' arrays.
        self._lent: list[sp.csr_array] = []

    def _make(self, function: str, *arguments: object) -> Handle:
        result = Handle(partial(self._mkl.check, "mkl_sparse_destroy"))
        self._mkl.check(function, *arguments, result.address)
        return result

    def _copy(self, source: sp.csr_array) -> Handle:
        a, n = source.copy(), self._given.n
        self._lent.append(a)
        result = Handle(partial(self._mkl.check, "mkl_sparse_destroy"))
        arrays = (a.indptr, a.indptr[1:], a.indices, a.data)
        create = f"mkl_sparse_{'z' if a.dtype.kind == 'c' else 'd'}_create_csr"
        self._mkl.check(create, result.address, _FROM_ZERO, n, n, *arrays)
        return result

    def _export(self, matrix: Handle) -> sp.csr_array:
        arrays, unused = CsrPointers(), ctypes.byref(ctypes.c_int64())
        pos, crd, values = arrays.addresses
        outputs = (unused, unused, unused, pos, unused, crd, values)
        self._mkl.check("mkl_sparse_d_export_csr", matrix, *outputs)
        return arrays.view(self._given.n)

    def _sparse(self, compute: Callable[[], Handle]) -> Ways:
        return {self._name: lambda: Deferred(partial(self._export, compute()))}

    def _plain_and_inspected(
        self, a: sp.csr_array, run: Callable[[Handle], object], hint: str, *of: int
    ) -> Ways:
        """The inspector may convert the matrix, and that is not timed."""
        plain, inspected = self._copy(a), self._copy(a)
        self._mkl.check(hint, inspected, _PLAIN, _GENERAL, *of, _EXPECTED_CALLS)
        self._mkl.check("mkl_sparse_optimize", inspected)
        return {self._name: lambda: run(plain), f"{self._name}-inspected": lambda: run(inspected)}

    def _times_vector(self, alpha: float, a: Handle, x: Array, beta: float, y: Array) -> Array:
        self._mkl.check("mkl_sparse_d_mv", _PLAIN, alpha, a, _GENERAL, x, beta, y)
        return y

    def _times(self, left: Handle, right: Handle) -> Handle:
        return self._make("mkl_sparse_spmm", _PLAIN, left, right)

    def _plus(self, other: sp.csr_array) -> Ways:
        a, b = self._copy(self._given.a), self._copy(other)
        return self._sparse(lambda: self._make("mkl_sparse_d_add", _PLAIN, a, 1.0, b))

    def spmv(self) -> Ways:
        x, _ = self._given.vectors
        return self._plain_and_inspected(
            self._given.a,
            lambda a: self._times_vector(1.0, a, x, 0.0, empty(len(x))),
            "mkl_sparse_set_mv_hint",
        )

    def pagerank_step(self) -> Ways:
        n, (x, d) = self._given.n, self._given.vectors

        def step(a: Handle) -> object:
            t, y = empty(n), empty(n)
            self._mkl.call("vdMul", n, x, d, t)
            y.fill((1 - DAMPING) / n)
            self._times_vector(DAMPING, a, t, 1.0, y)
            self._mkl.call("vdSub", n, y, x, t)
            return y, self._mkl.call("cblas_dasum", n, t, 1, returns=ctypes.c_double)

        return self._plain_and_inspected(self._given.a, step, "mkl_sparse_set_mv_hint")

    def spmm(self) -> Ways:
        u, _ = self._given.tall

        def multiply(a: Handle) -> object:
            y = empty(*u.shape)
            dense = (_BY_ROW, u, COLUMNS, COLUMNS, 0.0, y, COLUMNS)
            self._mkl.check("mkl_sparse_d_mm", _PLAIN, 1.0, a, _GENERAL, *dense)
            return y

        return self._plain_and_inspected(
            self._given.a, multiply, "mkl_sparse_set_mm_hint", _BY_ROW, COLUMNS
        )

    def complex_spmv(self) -> Ways:
        x = self._given.complex_vector

        def multiply(a: Handle) -> object:
            y = empty_complex(len(x))
            self._mkl.check("mkl_sparse_z_mv", _PLAIN, _ONE, a, _GENERAL, x, _ZERO, y)
            return y

        return self._plain_and_inspected(self._given.complex_a, multiply, "mkl_sparse_set_mv_hint")

    def complex_spmm(self) -> Ways:
        u, hint = self._given.complex_tall, ("mkl_sparse_set_mm_hint", _BY_ROW, COLUMNS)

        def multiply(a: Handle) -> object:
            y = empty_complex(*u.shape)
            dense = (_BY_ROW, u, COLUMNS, COLUMNS, _ZERO, y, COLUMNS)
            self._mkl.check("mkl_sparse_z_mm", _PLAIN, _ONE, a, _GENERAL, *dense)
            return y

        return self._plain_and_inspected(self._given.complex_a, multiply, *hint)

    def scale(self) -> Ways:
        a = self._copy(self._given.a)
        x, d = (self._copy(sp.diags_array(v, format="csr")) for v in self._given.vectors)
        return self._sparse(lambda: self._times(self._times(d, a), x))

    def add_same(self) -> Ways:
        return self._plus(self._given.twin)

    def add_merge(self) -> Ways:
        return self._plus(self._given.transposed)

    def add_shifted(self) -> Ways:
        return self._plus(self._given.shifted)

    def transpose(self) -> Ways:
        a = self._copy(self._given.a)
        return self._sparse(lambda: self._make("mkl_sparse_convert_csr", a, _TRANSPOSE))

    def spgemm(self) -> Ways:
        a = self._copy(self._given.a)

        def square() -> Handle:
            c = self._times(a, a)
            self._mkl.check("mkl_sparse_order", c)
            return c

        return self._sparse(square)

    def repeated_spmv(self) -> Ways:
        return {name: run for name, run in self.spmv().items() if name.endswith("inspected")}

    def repeated_spgemm(self) -> Ways:
        """Only the second stage is timed. It neither allocates nor sorts."""
        a = self._copy(self._given.a)
        factors = (_PLAIN, _GENERAL, a, _PLAIN, _GENERAL, a)
        c = self._make("mkl_sparse_sp2m", *factors, _COUNT_STAGE)

        def fill() -> object:
            self._mkl.check("mkl_sparse_sp2m", *factors, _VALUES_STAGE, c.address)
            return Deferred(lambda: self._export(c).sorted_indices())

        return {f"{self._name}-sp2m": fill}
