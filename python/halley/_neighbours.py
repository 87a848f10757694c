"""PyTorch's and pydata/sparse's sparse arrays, as SciPy's. Neither library is imported here."""

import sys
from typing import Any

import numpy as np
import scipy.sparse as sp


def _unchecked(kind: Any, shape: Any, data: Any, **indices: Any) -> Any:
    """Return an array over the same memory. SciPy's constructor might copy it."""
    array = kind(tuple(shape), dtype=data.dtype if data.dtype != np.float16 else None)
    vars(array).update(data=data, **indices)
    return array


def _from_torch(tensor: Any, torch: Any) -> Any:
    if tensor.dense_dim() > 0:
        raise TypeError("a sparse torch tensor with dense dimensions is no operand")
    if tensor.requires_grad and torch.is_grad_enabled():
        raise TypeError("this torch tensor requires a gradient; use halley.torch, or .detach()")
    tensor = tensor.detach().cpu()
    if tensor.layout == torch.sparse_csr and tensor.ndim == 2:
        kind, pos, crd = sp.csr_array, tensor.crow_indices(), tensor.col_indices()
    elif tensor.layout == torch.sparse_csc and tensor.ndim == 2:
        kind, pos, crd = sp.csc_array, tensor.ccol_indices(), tensor.row_indices()
    else:
        listed = tensor.to_sparse_coo()
        coordinates = tuple(listed._indices().numpy())
        return _unchecked(sp.coo_array, tensor.shape, listed._values().numpy(), coords=coordinates)
    values = tensor.values().numpy()
    return _unchecked(kind, tensor.shape, values, indptr=pos.numpy(), indices=crd.numpy())


def _from_pydata(array: Any) -> Any:
    if array.fill_value != 0:
        raise ValueError(f"a missing entry counts as 0, not as the fill value {array.fill_value}")
    if array.format == "gcxs" and array.ndim == 2:
        return array.to_scipy_sparse()
    listed = array.asformat("coo")
    return _unchecked(sp.coo_array, listed.shape, listed.data, coords=tuple(listed.coords))


def as_scipy(operand: Any) -> Any:
    """Return None for any other operand."""
    torch: Any = sys.modules.get("torch")
    if hasattr(torch, "Tensor") and isinstance(operand, torch.Tensor):
        return None if operand.layout == torch.strided else _from_torch(operand, torch)
    if isinstance(operand, getattr(sys.modules.get("sparse"), "SparseArray", ())):
        return _from_pydata(operand)
    return None
