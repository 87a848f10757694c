"""The operands that all peers share. suite/halley_programs.py makes the same ones in Halley."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import scipy.sparse as sp

Array = npt.NDArray[Any]
# Allocates a result and fills it. Dropping what it returns frees the result.
Run = Callable[[], object]
# A side has a method for each kernel it can do, which sets up its ways of doing it, by name.
Ways = dict[str, Run]

COLUMNS = 32
DAMPING = 0.85
RANK_TOLERANCE = 1e-9
SOLVER_TOLERANCE = 1e-10
_MOST_PRODUCTS = 4e8


def empty(*shape: int) -> Array:
    """Return uninitialised doubles that start on a cache line."""
    size = shape[0] * (shape[1] if shape[1:] else 1)
    room = np.empty(size + 8)
    start = -room.ctypes.data % 64 // 8
    return room[start : start + size].reshape(shape)


def pattern(size: int, seed: int) -> Array:
    """Return 0.5 + i * seed % 101 / 101 for each i."""
    values = empty(size)
    values[:] = np.resize(0.5 + np.arange(101) * seed % 101 / 101, size)
    return values


def empty_complex(*shape: int) -> Array:
    """Return uninitialised complex numbers that start on a cache line."""
    return empty(*shape[:-1], 2 * shape[-1]).view(complex)


def _turned(values: Array) -> Array:
    result = empty_complex(*values.shape)
    result.real, result.imag = values, 1 - values / 2
    return result


def square_fits(a: sp.csr_array) -> bool:
    """Tell whether `a @ a` takes few enough products to be formed whole."""
    return bool(np.diff(a.indptr)[a.indices].sum() <= _MOST_PRODUCTS)


def write_binary(file: Path, a: sp.csr_array) -> None:
    """Write the row and entry counts, pos and crd as 32-bit integers, then the values."""
    with file.open("wb") as out:
        for part in ([a.shape[0], a.nnz], a.indptr, a.indices):
            np.asarray(part, np.int32).tofile(out)
        a.data.tofile(out)


def _read_binary(file: Path, columns: int | None = None) -> sp.csr_array:
    with file.open("rb") as source:
        rows, entries = map(int, np.fromfile(source, np.int32, 2))
        pos, crd = (np.fromfile(source, np.int32, size) for size in (rows + 1, entries))
        values = np.fromfile(source, np.float64, entries)
    return sp.csr_array((values, crd, pos), shape=(rows, columns or rows))


@dataclass
class Operands:
    """One input's operands, each made when first asked for. `name` may also be a size."""

    folder: Path
    name: str

    @property
    def text_file(self) -> Path:
        """The matrix as Matrix Market."""
        return self.folder / f"{self.name}.mtx"

    @cached_property
    def a(self) -> sp.csr_array:
        """The square matrix, or the tensor's first two levels."""
        stem = "tensor_slices" if self.name == "tensor" else self.name
        return _read_binary(self.folder / f"{stem}.bin")

    @cached_property
    def fibers(self) -> sp.csr_array:
        """The tensor's last level: a row for each entry of `a`."""
        return _read_binary(self.folder / "tensor_fibers.bin", self.n)

    @property
    def n(self) -> int:
        """The number of rows."""
        return int(self.a.shape[0])

    def like_a(self, values: Array) -> sp.csr_array:
        """Return a matrix that shares the pos and crd of `a`."""
        return sp.csr_array((values, self.a.indices, self.a.indptr), shape=self.a.shape)

    @cached_property
    def twin(self) -> sp.csr_array:
        """The pattern of `a` in arrays of its own, with other values."""
        return self.like_a(pattern(self.a.nnz, 3)).copy()

    @cached_property
    def transposed(self) -> sp.csr_array:
        """The transpose of `a`, stored by rows."""
        return self.a.T.tocsr()

    @cached_property
    def shifted(self) -> sp.csr_array:
        """`a`, moved down a row and left a column."""
        down = sp.eye_array(self.n, k=-1, format="csr")
        return sp.csr_array(down @ self.a @ down).sorted_indices()

    @cached_property
    def triplets(self) -> sp.coo_array:
        """Places in the transpose of half of `a`, each named about twice."""
        entries, e = self.a.tocoo(), np.arange(self.a.nnz)
        pick = (e // 2 + e * 7 % 101) % (self.a.nnz // 2)
        places = entries.col[pick], entries.row[pick]
        return sp.coo_array((pattern(self.a.nnz, 5), places), shape=self.a.shape)

    @cached_property
    def undirected(self) -> sp.csr_array:
        """A symmetric graph with positive weights."""
        return abs(self.a) + abs(self.transposed)

    @cached_property
    def lower(self) -> sp.csr_array:
        """Ones, strictly below the diagonal of the undirected graph."""
        return sp.tril(self.undirected, -1).tocsr().sign()

    @cached_property
    def hub(self) -> int:
        """The first node of the undirected graph that has the most neighbours."""
        return int(np.diff(self.undirected.indptr).argmax())

    @cached_property
    def definite(self) -> sp.csr_array:
        """The undirected graph's Laplacian, made positive definite by a heavier diagonal."""
        diagonal = sp.diags_array(1 + 1.05 * self.undirected.sum(axis=1))
        return (diagonal - self.undirected).tocsr()

    @cached_property
    def vectors(self) -> tuple[Array, Array]:
        """The dense vectors x and d."""
        return pattern(self.n, 5), pattern(self.n, 7)

    @cached_property
    def tall(self) -> tuple[Array, Array]:
        """The dense matrices U and V, stored by rows."""
        u, v = (pattern(self.n * COLUMNS, seed).reshape(self.n, COLUMNS) for seed in (11, 13))
        return u, v

    @cached_property
    def complex_a(self) -> sp.csr_array:
        """`a`, with imaginary parts."""
        return self.like_a(_turned(self.a.data))

    @cached_property
    def complex_vector(self) -> Array:
        """The vector x, likewise."""
        return _turned(self.vectors[0])

    @cached_property
    def complex_tall(self) -> Array:
        """The matrix U, likewise."""
        return _turned(self.tall[0])
