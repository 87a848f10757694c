"""The whole programs in SciPy, and the dense contractions in NumPy."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import breadth_first_order
from scipy.sparse.linalg import cg

from peers.checksum import Deferred
from peers.operands import (
    COLUMNS,
    DAMPING,
    RANK_TOLERANCE,
    SOLVER_TOLERANCE,
    Array,
    Operands,
    Ways,
    pattern,
)
from peers.scipy_kernels import reduce_rows


def _pagerank(a: sp.csr_array) -> Array:
    n = a.shape[0]
    degree = a.sum(axis=0)
    share = np.divide(DAMPING, degree, out=np.zeros(n), where=degree > 0)
    rank, change = np.full(n, 1 / n), 1.0
    while change > RANK_TOLERANCE:
        following = a @ (rank * share)
        following += (1 - following.sum()) / n
        rank -= following
        rank, change = following, np.abs(rank, out=rank).sum()
    return rank


def _levels(order: Array, parent: Array) -> Array:
    level, parents = [0] * len(parent), parent.tolist()
    level[order[0]] = 1
    for node in order[1:].tolist():
        level[node] = level[parents[node]] + 1
    return np.array(level)


@dataclass
class SciPyPrograms:
    """The programs of benchmarks/programs/, with SciPy's own routine where it has one."""

    given: Operands

    def pagerank(self) -> Ways:
        a = abs(self.given.a)
        return {"scipy": lambda: _pagerank(a)}

    def bfs(self) -> Ways:
        a, source = self.given.undirected, self.given.hub

        def search() -> object:
            # SciPy gives parents instead of levels, which is as good an answer.
            order, parent = breadth_first_order(a, source)
            return Deferred(lambda: _levels(order, parent))

        return {"scipy": search}

    def conjugate_gradient(self) -> Ways:
        a, (b, _) = self.given.definite, self.given.vectors
        inverse = sp.diags_array(1 / a.diagonal())
        return {"scipy": lambda: cg(a, b, rtol=SOLVER_TOLERANCE, M=inverse)[0]}

    def attention(self) -> Ways:
        a, (x, _) = self.given.a, self.given.tall
        w = pattern(COLUMNS * COLUMNS, 3).reshape(COLUMNS, COLUMNS) / COLUMNS
        left, right = pattern(COLUMNS, 5) - 1, pattern(COLUMNS, 7) - 1

        def layer() -> object:
            h, counts = x @ w, np.diff(a.indptr)
            e = np.repeat(h @ left, counts)
            e += (h @ right)[a.indices]
            np.maximum(e, 0.2 * e, out=e)
            e -= np.repeat(reduce_rows(np.maximum, a, e), counts)
            np.exp(e, out=e)
            e /= np.repeat(reduce_rows(np.add, a, e), counts)
            return self.given.like_a(e) @ h

        return {"scipy": layer}


@dataclass
class NumPyContractions:
    """NumPy may return its result as a permuted view, which spares it a transpose."""

    given: Operands

    def _einsum(self, left: str, right: str, result: str) -> Ways:
        n = int(self.given.name)
        a, b = (
            pattern(n ** len(indices), seed).reshape([n] * len(indices))
            for indices, seed in ((left, 11), (right, 13))
        )

        def contract() -> object:
            c = np.einsum(f"{left},{right}->{result}", a, b, optimize=True)
            return Deferred(lambda: c.reshape(n ** (len(result) // 2), -1))

        return {"numpy": contract}

    def matrix_product(self) -> Ways:
        return self._einsum("ik", "kj", "ij")

    def abcd_aebf_dfce(self) -> Ways:
        return self._einsum("aebf", "dfce", "abcd")

    def abcd_eb_aecd(self) -> Ways:
        return self._einsum("eb", "aecd", "abcd")
