"""Sums up a result as suite/program.py does, whichever library made it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp

from peers.operands import Array

_WEIGHTS = 1 + (3 * np.arange(13)[:, None] + 7 * np.arange(13)) % 13


@dataclass(frozen=True)
class Deferred:
    """A result that needs converting before it is checked. The conversion is not timed."""

    export: Callable[[], object]


def _of_dense(values: Array) -> float:
    matrix = values.reshape(len(values), -1)
    weights = _WEIGHTS[:, np.arange(matrix.shape[1]) % 13]
    return float(sum(matrix[i::13].sum(axis=0, dtype=float) @ weights[i] for i in range(13)))


def _of_sparse(matrix: sp.csr_array) -> float:
    if not matrix.has_canonical_format:
        return math.nan
    rows, columns = matrix.shape
    sums = matrix @ np.ascontiguousarray(_WEIGHTS.T[np.arange(columns) % 13], float)
    return float(sums[np.arange(rows), np.arange(rows) % 13].sum())


def checksum(result: Any) -> float:
    """Weigh each value by its coordinates and add up. Unsorted rows give NaN."""
    if hasattr(result, "export"):
        return checksum(result.export())
    if isinstance(result, tuple):
        return sum(map(checksum, result))
    if sp.issparse(result):
        return _of_sparse(result)
    if np.iscomplexobj(result):
        return _of_dense(result.real) + 2 * _of_dense(result.imag)
    return _of_dense(result) if np.ndim(result) else float(result)
