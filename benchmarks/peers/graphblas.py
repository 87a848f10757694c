"""A thin binding of SuiteSparse:GraphBLAS. A string argument names one of its constants."""

import ctypes
from functools import cache

import numpy as np
import scipy.sparse as sp

from peers.native import Handle, Library
from peers.operands import Array

PLUS, TIMES = "GrB_PLUS_FP64", "GrB_TIMES_FP64"
PLUS_TIMES = "GrB_PLUS_TIMES_SEMIRING_FP64"
_NONBLOCKING, _MATERIALIZE = 0, 1


@cache
def _library() -> Library:
    library = Library("libgraphblas.so")
    library.check("GrB_init", _NONBLOCKING)
    return library


def call(function: str, *arguments: object) -> None:
    """Call a function of the C API."""
    library = _library()
    library.check(function, *(library.constant(a) if isinstance(a, str) else a for a in arguments))


class Matrix(Handle):
    """A GrB_Matrix, or without `columns` a GrB_Vector, which this library takes as n x 1."""

    def __init__(self, rows: int, columns: int | None = None, of: str = "GrB_FP64") -> None:
        super().__init__(lambda pointer: call("GrB_Matrix_free", ctypes.byref(pointer)))
        self.shape = (rows, columns or 1)
        if columns is None:
            call("GrB_Vector_new", self.address, of, rows)
        else:
            call("GrB_Matrix_new", self.address, of, rows, columns)

    @property
    def entries(self) -> int:
        """How many entries there are."""
        count = ctypes.c_uint64()
        call("GrB_Matrix_nvals", ctypes.byref(count), self)
        return count.value

    def finished(self) -> "Matrix":
        """Do the work that GraphBLAS puts off, sorting included."""
        call("GrB_Matrix_wait", self, _MATERIALIZE)
        return self

    def total(self) -> float:
        """Add up the entries."""
        total = ctypes.c_double()
        call(
            "GrB_Matrix_reduce_FP64", ctypes.byref(total), None, "GrB_PLUS_MONOID_FP64", self, None
        )
        return total.value

    def export(self) -> sp.csr_array:
        """Copy the entries out, as doubles."""
        count, doubles = self.entries, Matrix(*self.shape)
        call("GrB_Matrix_apply", doubles, None, None, "GrB_IDENTITY_FP64", self, None)
        pos, crd = np.empty(self.shape[0] + 1, np.int64), np.empty(count + 1, np.int64)
        values = np.empty(count + 1)
        lengths = (ctypes.byref(ctypes.c_uint64(len(array))) for array in (pos, crd, values))
        by_row = 0
        call("GrB_Matrix_export_FP64", pos, crd, values, *lengths, by_row, doubles)
        return sp.csr_array((values[:count], crd[:count], pos), shape=self.shape)


def _donated(array: Array) -> object:
    """Return a pointer to a copy that GraphBLAS may keep and free."""
    malloc = ctypes.CDLL(None).malloc
    malloc.restype = ctypes.c_void_p
    copy = ctypes.c_void_p(malloc(ctypes.c_size_t(array.nbytes)))
    ctypes.memmove(copy, array.ctypes.data, array.nbytes)
    return ctypes.byref(copy)


def sparse(a: sp.csr_array) -> Matrix:
    """Copy a sparse matrix in. Before version 10, indices always have 64 bits."""
    result = Matrix(*a.shape)
    arrays = (a.indptr.astype(np.int64), a.indices.astype(np.int64), a.data)
    sizes = (array.nbytes for array in arrays)
    call("GxB_Matrix_pack_CSR", result, *map(_donated, arrays), *sizes, 0, 0, None)
    return result.finished()


def dense(values: Array) -> Matrix:
    """Copy a dense vector or matrix in."""
    result = Matrix(*values.shape)
    function = "GxB_Vector_pack_Full" if values.ndim == 1 else "GxB_Matrix_pack_FullR"
    call(function, result, _donated(values), values.nbytes, 0, None)
    return result


def filled(size: int, value: float) -> Matrix:
    """Return a full vector. Accumulating into one selects the fast dense kernels."""
    result = Matrix(size)
    call("GrB_Vector_assign_FP64", result, None, None, float(value), "GrB_ALL", size, None)
    return result


def add_product(y: Matrix, a: Matrix, x: Matrix) -> Matrix:
    """Add `a` times `x` to the vector `y`."""
    call("GrB_mxv", y, None, PLUS, PLUS_TIMES, a, x, None)
    return y


def multiply(result: Matrix, x: Matrix, y: Matrix) -> Matrix:
    """Set a vector to the element-wise product of two."""
    call("GrB_Vector_eWiseMult_BinaryOp", result, None, None, TIMES, x, y, None)
    return result


def distance(x: Matrix, y: Matrix, scratch: Matrix) -> float:
    """Return the 1-norm of the difference of two full vectors."""
    call("GrB_Vector_eWiseAdd_BinaryOp", scratch, None, None, "GrB_MINUS_FP64", x, y, None)
    call("GrB_Vector_apply", scratch, None, None, "GrB_ABS_FP64", scratch, None)
    return scratch.total()
