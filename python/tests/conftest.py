"""Operands that many tests use."""

import ctypes
import os
from pathlib import Path
from typing import Any

import halley as hl
import numpy as np
import pytest
import scipy.sparse as sp

# Each test must meet the compiler, and leave the user's cache alone.
os.environ["HALLEY_CACHE"] = "0"


@pytest.fixture
def matrix() -> Any:
    """A 3 x 4 CSR array with an empty row and a stored zero."""
    values = np.array([1.0, 2.0, 0.0, 3.0, 4.0])
    indices, indptr = np.int32([0, 2, 0, 1, 3]), np.int32([0, 2, 2, 5])
    return sp.csr_array((values, indices, indptr), shape=(3, 4))


@pytest.fixture
def vector() -> Any:
    return np.array([1.0, 10.0, 100.0, 1000.0])


@pytest.fixture
def stand_in() -> ctypes.CDLL:
    """The GPU's stand-in driver. Once it is loaded, it is what its name finds."""
    path = Path(hl.__file__).parents[2] / "stand-in" / "libcuda.so.1"
    if not path.exists():
        pytest.skip("the stand-in is never installed")
    return ctypes.CDLL(str(path))
