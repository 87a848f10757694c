"""From a tensor to NumPy's or SciPy's array."""

from typing import Any

import scipy.sparse as sp
from numpy.typing import NDArray

from halley._native import Value
from halley._types import decode

SCIPY_FORMATS = ("CSR", "CSC", "COO")


def _owned(array: NDArray[Any]) -> NDArray[Any]:
    return array if array.flags.writeable else array.copy("K")


def dense_array(value: Value, *, is_given_up: bool) -> NDArray[Any]:
    """Return an array that shares memory with nothing, unless it is `value`, given up."""
    return _owned(value.arrays(is_given_up)[0])


def sparse_array(value: Value, *, is_given_up: bool, share: bool) -> Any:
    """Return the like for one of SCIPY_FORMATS. With `share`, indices may be read-only views."""
    *indices, values = value.arrays(is_given_up)
    if not share:
        indices = [_owned(array) for array in indices]
    pos, *crd = indices
    name = decode(value.code).type.format
    if name == "COO":
        result = sp.coo_array((_owned(values), tuple(crd)), shape=value.shape)
    else:
        make = sp.csr_array if name == "CSR" else sp.csc_array
        result = make((_owned(values), *crd, pos), shape=value.shape)
    result.has_canonical_format = True
    return result
