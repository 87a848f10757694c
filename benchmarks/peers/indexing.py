"""The usual tool for each indexing row. suite/halley_indexing.py makes the same operands."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import scipy.io
import scipy.ndimage
import scipy.signal
import scipy.sparse as sp
from pyamg.relaxation.relaxation import gauss_seidel
from sparse_dot_topn import sp_matmul_topn
from suite.results import C_LOOP

from peers.native import Library
from peers.operands import Array, Operands, Ways, empty, pattern

_PRIME = 2**31 - 1


def _noise(size: int, seed: int = 48271) -> Array:
    """Return whole numbers with no stride that a prefetcher could follow."""
    return (np.arange(size) * seed % _PRIME) ** 2 % _PRIME


def _sorted(a: sp.csr_array) -> sp.csr_array:
    a.sort_indices()
    return a


@dataclass
class Indexing:
    """Only the C loop and sparse_dot_topn use threads."""

    given: Operands
    c_loop: Path

    @property
    def _size(self) -> int:
        return int(self.given.name)

    def _image(self) -> Array:
        return pattern(self._size**2, 11).reshape(self._size, self._size)

    def _as_read(self) -> sp.csr_array:
        """Return the very values that Halley reads, so that rounding cannot reorder them."""
        return scipy.io.mmread(self.given.text_file, spmatrix=False).tocsr()

    def gather(self) -> Ways:
        x, p = pattern(self._size, 5), _noise(self._size) % self._size
        return {"numpy": lambda: x[p], "numpy-take": lambda: x.take(p)}

    def histogram(self) -> Ways:
        label = _noise(self._size) % 1000
        return {"numpy": lambda: np.bincount(label, minlength=1000)}

    def triplets(self) -> Ways:
        n = self._size // 16 + 1
        row = _noise(self._size) % n
        column = (row + _noise(self._size, 16807) % 32 * 1009) % n
        places = row.astype(np.int32), column.astype(np.int32)
        return {"scipy": sp.coo_array((pattern(self._size, 5), places), shape=(n, n)).tocsr}

    def permute(self) -> Ways:
        a, p = self.given.a, _noise(self.given.n).argsort(stable=True).astype(np.int32)
        return {
            "scipy": lambda: _sorted(a[p][:, p]),
            "scipy-by-csc": lambda: a[p].tocsc()[:, p].tocsr(),
        }

    def select_rows(self) -> Ways:
        a, n = self.given.a, self.given.n
        p = (_noise(n // 2) % n).astype(np.int32)
        return {"scipy": lambda: a[p]}

    def select_columns(self) -> Ways:
        a, p = self.given.a, np.flatnonzero(_noise(self.given.n) % 2).astype(np.int32)
        return {"scipy": lambda: a[:, p]}

    def kronecker(self) -> Ways:
        a = self._as_read()
        return {"scipy": lambda: sp.kron(a, a, format="csr")}

    def stencil(self) -> Ways:
        u, side, library = self._image(), self._size, Library(self.c_loop)
        padded, result = np.pad(u, 1), empty(side, side)

        def slices() -> object:
            c = 4 * u
            c[1:] += u[:-1]
            c[:-1] += u[1:]
            c[:, 1:] += u[:, :-1]
            c[:, :-1] += u[:, 1:]
            c *= 0.125
            return c

        def loop() -> object:
            library.call("stencil", side, padded, result)
            return result

        return {"numpy": slices, C_LOOP: loop}

    def convolution(self) -> Ways:
        u, w = self._image(), pattern(25, 13).reshape(5, 5)
        return {
            "scipy-ndimage": lambda: scipy.ndimage.convolve(u, w, mode="constant"),
            "scipy-signal": lambda: scipy.signal.oaconvolve(u, w, mode="same"),
        }

    def running_totals(self) -> Ways:
        return {"numpy": pattern(self._size, 5).cumsum}

    def gauss_seidel(self) -> Ways:
        a, (b, _) = self.given.definite, self.given.vectors

        def sweeps() -> object:
            x = np.zeros_like(b)
            gauss_seidel(a, x, b, iterations=4)
            return x

        return {"pyamg": sweeps}

    def top_k(self) -> Ways:
        a, threads = sp.csr_matrix(self._as_read()), int(os.environ["OMP_NUM_THREADS"])
        return {"sparse_dot_topn": lambda: _sorted(sp_matmul_topn(a, a, 10, n_threads=threads))}
