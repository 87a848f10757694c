"""The named kernels in SciPy, and the answers that their neighbours must give."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
import scipy.io
import scipy.sparse as sp

from peers.checksum import checksum
from peers.operands import DAMPING, Array, Operands, Ways, square_fits


def reduce_rows(how: np.ufunc, a: sp.csr_array, values: Array) -> Array:
    """Reduce one value for each entry of `a` over its rows. An empty row gives 0."""
    filled, result = np.flatnonzero(np.diff(a.indptr)), np.zeros(a.shape[0])
    result[filled] = how.reduceat(values, a.indptr[filled])
    return result


def _dots(a: sp.csr_array, u: Array, v: Array) -> Array:
    """Return u[i] . v[j] for each entry of `a`, in blocks that stay in cache."""
    step = 2048
    row, dots = np.repeat(np.arange(a.shape[0]), np.diff(a.indptr)), np.empty(a.nnz)
    for start in range(0, a.nnz, step):
        part = slice(start, start + step)
        dots[part] = np.einsum("pk,pk->p", u.take(row[part], 0), v.take(a.indices[part], 0))
    return dots


@dataclass
class SciPyKernels:
    """SciPy's sparse kernels use one thread; its reader uses all."""

    given: Operands

    def spmv(self) -> Ways:
        a, (x, _) = self.given.a, self.given.vectors
        return {"scipy": lambda: a @ x}

    def pagerank_step(self) -> Ways:
        a, (x, d) = self.given.a, self.given.vectors

        def step() -> object:
            y = a @ (DAMPING * x * d) + (1 - DAMPING) / len(x)
            return y, np.abs(y - x).sum()

        return {"scipy": step}

    def spmm(self) -> Ways:
        a, (u, _) = self.given.a, self.given.tall
        return {"scipy": lambda: a @ u}

    def complex_spmv(self) -> Ways:
        a, x = self.given.complex_a, self.given.complex_vector
        return {"scipy": lambda: a @ x}

    def complex_spmm(self) -> Ways:
        a, u = self.given.complex_a, self.given.complex_tall
        return {"scipy": lambda: a @ u}

    def sddmm(self) -> Ways:
        a, (u, v) = self.given.a, self.given.tall
        return {"scipy": lambda: self.given.like_a(_dots(a, u, v) * a.data)}

    def scale(self) -> Ways:
        a, (x, d), like_a = self.given.a, self.given.vectors, self.given.like_a
        return {"scipy": lambda: like_a(np.repeat(d, np.diff(a.indptr)) * a.data * x[a.indices])}

    def add_same(self) -> Ways:
        a, b = self.given.a, self.given.twin
        return {"scipy": lambda: a + b}

    def add_merge(self) -> Ways:
        a, b = self.given.a, self.given.transposed
        return {"scipy": lambda: a + b}

    def add_shifted(self) -> Ways:
        a, b = self.given.a, self.given.shifted
        return {"scipy": lambda: a + b}

    def transpose(self) -> Ways:
        a = self.given.a
        return {"scipy": lambda: a.tocsc().T}

    def spgemm(self) -> Ways:
        a = self.given.a

        def square() -> object:
            c = a @ a
            c.sort_indices()
            return c

        return {"scipy": square}

    def triangles(self) -> Ways:
        lower = self.given.lower
        if not square_fits(lower):
            return {}
        return {"scipy": lambda: (lower @ lower).multiply(lower).sum()}

    def mttkrp(self) -> Ways:
        a, fibers, (u, v) = self.given.a, self.given.fibers, self.given.tall

        def contract() -> object:
            per_fiber = fibers @ v
            per_fiber *= u.take(a.indices, 0)
            return sp.csr_array((np.ones(a.nnz), np.arange(a.nnz), a.indptr)) @ per_fiber

        return {"scipy": contract}

    def read(self) -> Ways:
        return {"scipy": lambda: scipy.io.mmread(self.given.text_file, spmatrix=False).tocsr()}


def _remembered(kernel: Callable[[], Ways]) -> Callable[[], Ways]:
    """Compute the kernel's checksum once, for all the neighbours that share it."""
    answer = cache(lambda: checksum(kernel()["scipy"]()))
    return lambda: {"scipy": answer}


class SciPyNeighbours:
    """These are run once, for their checksums."""

    def __init__(self, given: Operands) -> None:
        self.given = given
        named = SciPyKernels(given)
        spmv, spmm, sddmm = map(_remembered, (named.spmv, named.spmm, named.sddmm))
        self.spmv_float = self.spmv_dcsr = self.spmv_swapped = self.spmv_coo = spmv
        self.spmm_float = self.spmm_dcsr = self.spmm_swapped = self.spmm_coo = spmm
        self.spmm_run_time_columns = spmm
        self.sddmm_run_time_columns = self.sddmm_swapped = sddmm

    def spmv_min_plus(self) -> Ways:
        a, (x, _) = self.given.a, self.given.vectors
        return {"scipy": lambda: reduce_rows(np.minimum, a, a.data + x[a.indices])}

    def spmv_transposed(self) -> Ways:
        a, (x, _) = self.given.a, self.given.vectors
        return {"scipy": lambda: a.T @ x}

    def spmm_max_times(self) -> Ways:
        a, (u, _) = self.given.a, self.given.tall
        columns = (reduce_rows(np.maximum, a, a.data * x.take(a.indices)) for x in u.T.copy())
        return {"scipy": lambda: np.column_stack(list(columns))}

    def spmm_29_columns(self) -> Ways:
        a, (u, _) = self.given.a, self.given.tall
        return {"scipy": lambda: a @ u[:, :29]}

    def sddmm_29_columns(self) -> Ways:
        a, (u, v) = self.given.a, (tall[:, :29].copy() for tall in self.given.tall)
        return {"scipy": lambda: self.given.like_a(_dots(a, u, v) * a.data)}

    def sddmm_distance(self) -> Ways:
        a, (u, v) = self.given.a, self.given.tall
        norms = np.repeat((u * u).sum(1), np.diff(a.indptr)) + (v * v).sum(1)[a.indices]
        return {"scipy": lambda: self.given.like_a((norms - 2 * _dots(a, u, v)) * a.data)}
