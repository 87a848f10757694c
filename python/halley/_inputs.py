"""From whatever the caller has to a checked argument. An input is never written."""

import os
from copy import copy as shallow_copy
from typing import Any

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from halley import _native
from halley._code import scatterer
from halley._devices import LEGACY_STREAM, is_gpu_array
from halley._native import Error, Value
from halley._neighbours import as_scipy
from halley._stored import Stored
from halley._threads import thread_count
from halley._types import DType, decode, element_for, make_long, make_number

SPARSE = (sp.sparray, sp.spmatrix)
ARRAYS = (np.ndarray, Stored, *SPARSE)
# SciPy sorts so many entries of COO in less time than it takes to compile a scatter.
_FEW_ENTRIES = 20_000


def adopt(operand: Any, copy: bool) -> Value:
    """Return `operand` as an argument: over its own arrays if possible, else over a copy."""
    if isinstance(operand, np.ndarray):
        refuse_mask(operand)
        return _native.borrow_dense(operand) or _copy_dense(operand, copy)
    if isinstance(operand, Stored):
        return operand._value
    if isinstance(operand, SPARSE):
        refuse_mask(getattr(operand, "data", None))
        return _borrow_sparse(operand) or _copy_sparse(operand, copy)
    if isinstance(operand, str | os.PathLike):
        raise TypeError(f"an operand is an array, not {operand!r}; halley.read reads a file")
    if (sparse := as_scipy(operand)) is not None:
        value = adopt(sparse, copy)
        return value.on_gpu(False) if getattr(operand, "is_cuda", False) else value
    if is_gpu_array(operand):
        if not operand.shape:
            return adopt(np.array(operand.item(), str(operand.dtype).rpartition(".")[2]), copy)
        return _native.borrow_from_gpu(operand.__dlpack__(stream=LEGACY_STREAM))
    array = _as_array(operand)
    return _copy_dense(array, copy) if array.ndim == 0 else adopt(array, copy)


def adopt_typed(operand: Any, copy: bool) -> tuple[Value, DType]:
    """Return that, and the operand's own dtype, which may be narrower than the argument's."""
    if not isinstance(operand, ARRAYS):
        if is_gpu_array(operand):
            value = adopt(operand, copy)
            return value, decode(value.code).type.dtype
        sparse = as_scipy(operand)
        operand = _as_array(operand) if sparse is None else sparse
    return adopt(operand, copy), operand.dtype


def refuse_mask(given: Any) -> None:
    """Raise if `given` is a masked array, or a list that holds one at any depth."""
    if isinstance(given, np.ma.MaskedArray):
        raise TypeError(
            "a masked array would lose its mask; pass its .filled(0), "
            "or a sparse array of the entries that count"
        )
    if isinstance(given, list | tuple) and not set(map(type, given)) <= {int, float}:
        for item in given:
            refuse_mask(item)


def _as_array(operand: Any) -> NDArray[Any]:
    """Return what NumPy makes of `operand`, unless that drops a mask."""
    if hasattr(operand, "__dlpack__") and not hasattr(operand, "__array__"):
        return np.from_dlpack(operand)
    array = np.asanyarray(operand)
    refuse_mask([operand, array])
    return np.asarray(array)


def _require_copy(copy: bool, why: str) -> None:
    if not copy:
        raise ValueError(f"copy=False, but an operand must be copied: {why}")


def _as_elements(array: NDArray[Any]) -> NDArray[Any]:
    element = element_for(array.dtype)
    if array.dtype.newbyteorder("=") == np.uint64 and array.max(initial=0) > np.iinfo(element).max:
        raise Error(f"'long' cannot hold {array.max()}")
    # A dtype that only names the native byte order would not be borrowed.
    return np.require(array, element, ["C", "A", "E"]).view(element)


def _copy_dense(array: NDArray[Any], copy: bool) -> Value:
    elements = _as_elements(array)
    if array.ndim == 0:
        return make_number(elements.item(), elements.dtype)
    _require_copy(copy, "it is not a contiguous array of an element type")
    value = _native.borrow_dense(elements)
    assert value is not None
    return value


def _borrow_sparse(matrix: Any) -> Value | None:
    name = matrix.format
    if name in ("csr", "csc"):
        return _native.borrow_compressed(
            matrix.shape, matrix.indptr, matrix.indices, matrix.data, name == "csc", thread_count()
        )
    if name == "coo":
        return _native.borrow_coordinates(
            matrix.shape, tuple(matrix.coords), matrix.data, thread_count()
        )
    return None


def _as_indices(*arrays: Any) -> list[NDArray[Any]]:
    given = [np.asarray(array) for array in arrays]
    if any(array.ndim != 1 or array.dtype.kind not in "iu" for array in given):
        raise TypeError("the indices of a sparse array must be vectors of integers")
    width = np.result_type(*(element_for(array.dtype) for array in given))
    return [np.require(array, width, ["C", "A", "E"]).view(width) for array in given]


def _retyped(matrix: Any) -> Any:
    """Return a new matrix whose arrays can be borrowed. They are not looked into."""
    result = shallow_copy(matrix)
    result.data = _as_elements(np.asarray(matrix.data))
    if result.data.ndim != 1:
        raise TypeError("the data of a sparse array must be a vector")
    if matrix.format == "coo":
        result.coords = tuple(_as_indices(*matrix.coords))
    else:
        result.indptr, result.indices = _as_indices(matrix.indptr, matrix.indices)
    return result


def _scatter(matrix: Any) -> Value:
    """Return COO in order, with its duplicates summed."""
    lists = [adopt(array, True) for array in (matrix.data, *matrix.coords)]
    sizes = [make_long(int(size)) for size in matrix.shape]
    kernel = scatterer(decode(lists[0].code).type, decode(lists[1].code).type, matrix.ndim)
    return kernel.run(lists + sizes, matrix.coords[0].dtype == np.int64)[0]


def _copy_sparse(matrix: Any, copy: bool) -> Value:
    element_for(matrix.dtype)
    _require_copy(
        copy,
        "it is not CSR, CSC or COO with sorted, unique indices "
        "and contiguous values of an element type",
    )
    if matrix.format not in ("csr", "csc", "coo"):
        # SciPy checks the coordinates of COO, and trusts those of other formats.
        matrix = matrix.tocoo().tocsr()
    retyped = _retyped(matrix)
    if value := _borrow_sparse(retyped):
        return value
    # Only the order is left to be wrong, so SciPy's own loops are safe now. Duplicates
    # are summed in the caller's type, where True + True is True.
    if matrix.format == "coo" and retyped.dtype == matrix.dtype and matrix.nnz > _FEW_ENTRIES:
        return _scatter(retyped)
    retyped.data = np.asarray(matrix.data)
    ordered = retyped.copy()
    ordered.has_canonical_format = False
    ordered.has_sorted_indices = False
    ordered.sum_duplicates()
    value = _borrow_sparse(_retyped(ordered))
    assert value is not None
    return value
