"""What solver.ta does, in PETSc. It takes a CSR matrix's .npz file, the turns and the steps."""

import sys
import time

import numpy as np
from petsc4py import PETSc  # type: ignore[import-not-found]

world = PETSc.COMM_WORLD
arrays, turns, steps = np.load(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
pos, size = arrays["indptr"], int(arrays["shape"][0])
right = PETSc.Vec().createMPI(size)
begin, end = right.getOwnershipRange()
right.array[:] = 1 + np.arange(begin, end) % 7
own = slice(pos[begin], pos[end])
block = (pos[begin : end + 1] - pos[begin], arrays["indices"][own], arrays["data"][own])
matrix = PETSc.Mat().createAIJ((size, size), csr=block)
result = right.duplicate()

solver = PETSc.KSP().create()
solver.setOperators(matrix)
solver.setType("cg")
solver.getPC().setType("jacobi")
# The cheapest: no norm is computed to test for convergence.
solver.setNormType(PETSc.KSP.NormType.NONE)
solver.setTolerances(max_it=steps)
solver.setUp()


def _clock() -> float:
    world.barrier()
    return time.perf_counter()


for _ in range(turns):
    start = _clock()
    for _ in range(steps):
        matrix.mult(right, result)
    middle = _clock()
    solver.solve(right, result)
    PETSc.Sys.Print((middle - start) / steps, (_clock() - middle) / steps, result.norm())
