"""Eigen, through the C functions of Eigen.cpp."""

import ctypes
from functools import cached_property, partial
from pathlib import Path

import scipy.sparse as sp

from peers.checksum import Deferred
from peers.native import CsrPointers, Handle, Library
from peers.operands import DAMPING, Array, Operands, Ways, empty, square_fits


class Eigen:
    """Eigen's kernels."""

    def __init__(self, given: Operands, library: Path) -> None:
        self._given, self._eigen = given, Library(library)

    def _make(self, function: str, *arguments: object) -> Handle:
        result = Handle(partial(self._eigen.call, "eigenFree"))
        result.pointer.value = self._eigen.call(function, *arguments, returns=ctypes.c_void_p)
        return result

    def _copy(self, a: sp.csr_array) -> Handle:
        return self._make("eigenCopy", self._given.n, a.indptr, a.indices, a.data)

    @cached_property
    def _a(self) -> Handle:
        return self._copy(self._given.a)

    def _export(self, matrix: Handle) -> sp.csr_array:
        arrays = CsrPointers()
        self._eigen.call("eigenExport", matrix, *arrays.addresses)
        return arrays.view(self._given.n)

    def _sparse(self, function: str, *arguments: object) -> Ways:
        return {"eigen": lambda: Deferred(partial(self._export, self._make(function, *arguments)))}

    def _times_dense(self, function: str, operand: Array) -> Ways:
        a = self._a

        def multiply() -> object:
            y = empty(*operand.shape)
            self._eigen.call(function, a, operand, y)
            return y

        return {"eigen": multiply}

    def spmv(self) -> Ways:
        return self._times_dense("eigenSpmv", self._given.vectors[0])

    def pagerank_step(self) -> Ways:
        a, (x, d) = self._a, self._given.vectors

        def step() -> object:
            y = empty(len(x))
            return y, self._eigen.call(
                "eigenPagerank", a, DAMPING, x, d, y, returns=ctypes.c_double
            )

        return {"eigen": step}

    def spmm(self) -> Ways:
        return self._times_dense("eigenSpmm", self._given.tall[0])

    def sddmm(self) -> Ways:
        return self._sparse("eigenSddmm", self._a, *self._given.tall)

    def scale(self) -> Ways:
        return self._sparse("eigenScale", self._a, *self._given.vectors)

    def add_same(self) -> Ways:
        return self._sparse("eigenAdd", self._a, self._copy(self._given.twin))

    def add_merge(self) -> Ways:
        return self._sparse("eigenAdd", self._a, self._copy(self._given.transposed))

    def add_shifted(self) -> Ways:
        return self._sparse("eigenAdd", self._a, self._copy(self._given.shifted))

    def transpose(self) -> Ways:
        return self._sparse("eigenTranspose", self._a)

    def spgemm(self) -> Ways:
        return self._sparse("eigenSquare", self._a)

    def triangles(self) -> Ways:
        if not square_fits(self._given.lower):
            return {}
        lower = self._copy(self._given.lower)
        return {"eigen": lambda: self._eigen.call("eigenTriangles", lower, returns=ctypes.c_double)}

    def read(self) -> Ways:
        return self._sparse("eigenRead", bytes(self._given.text_file))
