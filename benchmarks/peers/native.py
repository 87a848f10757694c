"""What calling a C library through ctypes takes."""

import ctypes
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp


class Handle:
    """A pointer to a library's object, freed when the last reference is dropped."""

    def __init__(self, free: Callable[[ctypes.c_void_p], object]) -> None:
        self.pointer, self._free = ctypes.c_void_p(), free

    def __del__(self) -> None:
        if self.pointer:
            self._free(self.pointer)

    @property
    def address(self) -> object:
        """Where the library should store the pointer."""
        return ctypes.byref(self.pointer)


def _argument(value: object) -> object:
    if isinstance(value, Handle):
        return value.pointer
    if isinstance(value, np.ndarray):
        return ctypes.c_void_p(value.ctypes.data)
    if isinstance(value, int):
        # An integer has a register or stack slot to itself, so 64 bits also serve for 32.
        return ctypes.c_int64(value)
    return ctypes.c_double(value) if isinstance(value, float) else value


class Library:
    """A shared library, by its path or its name in this environment's lib folder."""

    def __init__(self, file: str | Path, mode: int = ctypes.RTLD_LOCAL) -> None:
        self._library = ctypes.CDLL(str(Path(sys.prefix, "lib", file)), mode)

    def call(self, name: str, *arguments: object, returns: Any = None) -> Any:
        """Call a function whose result has the ctypes type `returns`."""
        function = getattr(self._library, name)
        function.restype = returns
        return function(*map(_argument, arguments))

    def check(self, name: str, *arguments: object) -> None:
        """Call a function that returns 0 for success."""
        if status := self.call(name, *arguments, returns=ctypes.c_int):
            raise RuntimeError(f"{name} returned {status}")

    def constant(self, name: str) -> ctypes.c_void_p:
        """Return a global pointer."""
        return ctypes.c_void_p.in_dll(self._library, name)


class CsrPointers:
    """Receives the addresses of a square matrix's arrays from a library."""

    def __init__(self) -> None:
        self._pos, self._crd = (ctypes.POINTER(ctypes.c_int32)() for _ in range(2))
        self._values = ctypes.POINTER(ctypes.c_double)()
        self.addresses = [ctypes.byref(p) for p in (self._pos, self._crd, self._values)]

    def view(self, rows: int) -> sp.csr_array:
        """Return the matrix, valid as long as the library's own."""
        pos = np.ctypeslib.as_array(self._pos, (rows + 1,))
        if not pos[-1]:
            return sp.csr_array((rows, rows))
        crd, values = (np.ctypeslib.as_array(p, (pos[-1],)) for p in (self._crd, self._values))
        return sp.csr_array((values, crd, pos), shape=(rows, rows))
