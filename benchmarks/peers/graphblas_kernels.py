"""The named kernels in SuiteSparse:GraphBLAS. It has no tensors or reader."""

import ctypes
from dataclasses import dataclass
from functools import cached_property

import scipy.sparse as sp

from peers import graphblas as gb
from peers.graphblas import PLUS, PLUS_TIMES, TIMES, Matrix, call
from peers.operands import COLUMNS, DAMPING, Operands, Ways


def _times(a: Matrix, b: Matrix) -> Matrix:
    c = Matrix(*a.shape)
    call("GrB_mxm", c, None, None, PLUS_TIMES, a, b, None)
    return c


def _count_triangles(lower: Matrix, descriptor: str) -> int:
    c, count = Matrix(*lower.shape, of="GrB_INT64"), ctypes.c_int64()
    call("GrB_mxm", c, lower, None, "GxB_PLUS_PAIR_INT64", lower, lower, descriptor)
    call("GrB_Matrix_reduce_INT64", ctypes.byref(count), None, "GrB_PLUS_MONOID_INT64", c, None)
    return count.value


@dataclass
class GraphBlasKernels:
    """GraphBLAS's kernels."""

    given: Operands

    @cached_property
    def _a(self) -> Matrix:
        return gb.sparse(self.given.a)

    def _plus(self, other: sp.csr_array) -> Ways:
        a, b = self._a, gb.sparse(other)

        def add() -> object:
            c = Matrix(*a.shape)
            call("GrB_Matrix_eWiseAdd_BinaryOp", c, None, None, PLUS, a, b, None)
            return c.finished()

        return {"graphblas": add}

    def spmv(self) -> Ways:
        n, a, x = self.given.n, self._a, gb.dense(self.given.vectors[0])
        return {"graphblas": lambda: gb.add_product(gb.filled(n, 0), a, x).finished()}

    def pagerank_step(self) -> Ways:
        n, a, (x, d) = self.given.n, self._a, map(gb.dense, self.given.vectors)

        def step() -> object:
            t = gb.multiply(Matrix(n), x, d)
            call("GrB_Vector_apply_BinaryOp1st_FP64", t, None, None, TIMES, DAMPING, t, None)
            y = gb.add_product(gb.filled(n, (1 - DAMPING) / n), a, t)
            return y.finished(), gb.distance(y, x, t)

        return {"graphblas": step}

    def spmm(self) -> Ways:
        n, a, u = self.given.n, self._a, gb.dense(self.given.tall[0])

        def multiply() -> object:
            y = Matrix(n, COLUMNS)
            call(
                "GrB_Matrix_assign_FP64", y, None, None, 0.0, "GrB_ALL", n, "GrB_ALL", COLUMNS, None
            )
            call("GrB_mxm", y, None, PLUS, PLUS_TIMES, a, u, None)
            return y.finished()

        return {"graphblas": multiply}

    def sddmm(self) -> Ways:
        a, (u, v) = self._a, map(gb.dense, self.given.tall)

        def sample() -> object:
            c = Matrix(*a.shape)
            call("GrB_mxm", c, a, None, PLUS_TIMES, u, v, "GrB_DESC_ST1")
            call("GrB_Matrix_eWiseMult_BinaryOp", c, None, None, TIMES, c, a, None)
            return c.finished()

        return {"graphblas": sample}

    def scale(self) -> Ways:
        a = self._a
        x, d = (gb.sparse(sp.diags_array(v, format="csr")) for v in self.given.vectors)
        return {"graphblas": lambda: _times(_times(d, a), x).finished()}

    def add_same(self) -> Ways:
        return self._plus(self.given.twin)

    def add_merge(self) -> Ways:
        return self._plus(self.given.transposed)

    def add_shifted(self) -> Ways:
        return self._plus(self.given.shifted)

    def transpose(self) -> Ways:
        a = self._a

        def flip() -> object:
            c = Matrix(*a.shape)
            call("GrB_transpose", c, None, None, a, None)
            return c.finished()

        return {"graphblas": flip}

    def spgemm(self) -> Ways:
        a = self._a
        return {"graphblas": lambda: _times(a, a).finished()}

    def triangles(self) -> Ways:
        """LAGraph's two Sandia methods. Neither reads the values."""
        lower = gb.sparse(self.given.lower)
        return {
            "graphblas": lambda: _count_triangles(lower, "GrB_DESC_S"),
            "graphblas-dot": lambda: _count_triangles(lower, "GrB_DESC_ST1"),
        }
