"""From a result to what the caller gets."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

import numpy as np
import scipy.sparse as sp

from halley._arrays import SCIPY_FORMATS, dense_array, sparse_array
from halley._devices import is_gpu_array, library_of
from halley._native import Error, Value
from halley._operands import has_huge_dimension
from halley._tensor import Tensor
from halley._threads import thread_count
from halley._types import decode


def has_tensor(operands: Iterable[object]) -> bool:
    """Return whether a call on these gives Tensors."""
    return Tensor in map(type, operands)


def is_hypersparse(arguments: Sequence[Value]) -> bool:
    """Return whether an operand has a dimension that is far too long to store densely."""
    return has_huge_dimension([size for each in arguments for size in each.shape], arguments)


def deliver(
    result: Value, operands: Sequence[object], arguments: Sequence[Value], share: bool
) -> Any:
    """Give up `result`, of a call whose `arguments` were adopted from `operands`."""
    layout = decode(result.code)
    if not layout.levels:
        return result.item()
    if result.is_on_gpu:
        if layout.is_dense and (library := library_of(operands)):
            return library.from_dlpack(Tensor(result.on_gpu(result.shares_values)))
    elif not has_tensor(operands):
        if layout.is_dense:
            return dense_array(result, is_given_up=True)
        if layout.type.format in SCIPY_FORMATS:
            return sparse_array(result, is_given_up=True, share=share)
    # A Tensor is never checked again, so it cannot keep arrays that the caller may edit.
    lenders = [
        argument
        for operand, argument in zip(operands, arguments, strict=True)
        if not isinstance(operand, Tensor)
    ]
    return Tensor(result.rebuilt(layout.is_wide, lenders, thread_count()) if lenders else result)


def store(result: Any, out: Any, casting: Literal["safe", "same_kind"] = "same_kind") -> Any:
    """Copy a dense result to `out`. It is complete by now, so `out` may be an input."""
    if not isinstance(out, np.ndarray) or isinstance(out, np.ma.MaskedArray):
        raise TypeError(f"out must be a NumPy array with no mask, not {type(out).__name__}")
    if isinstance(result, tuple) or sp.issparse(result):
        raise TypeError("out is for a call with one dense result")
    if is_gpu_array(result) and not isinstance(result, Tensor):
        raise TypeError("out is for a result on the host, not another library's on the GPU")
    array = np.asarray(result)
    if array.shape != out.shape:
        raise Error(f"out has shape {out.shape}, but the result has shape {array.shape}")
    np.copyto(out, array, casting=casting)
    return out
