"""The whole programs in GraphBLAS, but for attention, whose dense products it is not meant for."""

import math
from dataclasses import dataclass

from peers import graphblas as gb
from peers.graphblas import PLUS, PLUS_TIMES, TIMES, Matrix, call
from peers.operands import DAMPING, RANK_TOLERANCE, SOLVER_TOLERANCE, Operands, Ways

_APPLY = "GrB_Vector_apply_BinaryOp1st_FP64"


def _pagerank(a: Matrix) -> Matrix:
    n = a.shape[0]
    share, t = Matrix(n), Matrix(n)
    call("GrB_vxm", share, None, None, PLUS_TIMES, gb.filled(n, 1), a, None)
    call(_APPLY, share, None, None, "GrB_DIV_FP64", DAMPING, share, None)
    call("GrB_Vector_assign_FP64", share, share, None, 0.0, "GrB_ALL", n, "GrB_DESC_SC")
    rank, change = gb.filled(n, 1 / n), 1.0
    while change > RANK_TOLERANCE:
        following = gb.add_product(gb.filled(n, 0), a, gb.multiply(t, rank, share))
        rest = (1 - following.total()) / n
        call("GrB_Vector_assign_FP64", following, None, PLUS, rest, "GrB_ALL", n, None)
        rank, change = following, gb.distance(following, rank, t)
    return rank.finished()


def _bfs(a: Matrix, source: int, pull_above: float) -> Matrix:
    n = a.shape[0]
    level, front = Matrix(n, of="GrB_INT32"), Matrix(n, of="GrB_BOOL")
    # A bitmap takes new entries in place; LAGraph chooses the same.
    sparsity_control, bitmap = 7036, 4
    call("GrB_Vector_set_INT32", level, bitmap, sparsity_control)
    call("GrB_Vector_setElement_BOOL", front, 1, source)
    depth = 0
    while size := front.entries:
        depth += 1
        call("GrB_Vector_assign_INT32", level, front, None, depth, "GrB_ALL", n, "GrB_DESC_S")
        if size > pull_above:
            call("GrB_mxv", front, level, None, "GxB_ANY_PAIR_BOOL", a, front, "GrB_DESC_RSC")
        else:
            call("GrB_vxm", front, level, None, "GxB_ANY_PAIR_BOOL", front, a, "GrB_DESC_RSC")
    return level.finished()


def _conjugate_gradient(a: Matrix, inverse: Matrix, b: Matrix) -> Matrix:
    n = a.shape[0]
    x, r, z, scratch = gb.filled(n, 0), gb.filled(n, 0), Matrix(n), Matrix(n)

    def dot(u: Matrix, v: Matrix) -> float:
        return gb.multiply(scratch, u, v).total()

    def add_scaled(y: Matrix, factor: float, u: Matrix) -> None:
        call(_APPLY, y, None, PLUS, TIMES, factor, u, None)

    add_scaled(r, 1.0, b)
    p = gb.multiply(Matrix(n), inverse, r)
    rho, goal = dot(r, p), SOLVER_TOLERANCE**2 * dot(b, b)
    while dot(r, r) > goal:
        q = gb.add_product(gb.filled(n, 0), a, p)
        step = rho / dot(p, q)
        add_scaled(x, step, p)
        add_scaled(r, -step, q)
        previous, rho = rho, dot(r, gb.multiply(z, inverse, r))
        add_scaled(z, rho / previous, p)
        p, z = z, p
    return x.finished()


@dataclass
class GraphBlasPrograms:
    """The programs of benchmarks/programs/."""

    given: Operands

    def pagerank(self) -> Ways:
        a = gb.sparse(abs(self.given.a))
        return {"graphblas": lambda: _pagerank(a)}

    def bfs(self) -> Ways:
        a, source = gb.sparse(self.given.undirected), self.given.hub
        return {
            "graphblas": lambda: _bfs(a, source, self.given.n / 20),
            "graphblas-push": lambda: _bfs(a, source, math.inf),
        }

    def conjugate_gradient(self) -> Ways:
        a, b = gb.sparse(self.given.definite), gb.dense(self.given.vectors[0])
        inverse = gb.dense(1 / self.given.definite.diagonal())
        return {"graphblas": lambda: _conjugate_gradient(a, inverse, b)}
