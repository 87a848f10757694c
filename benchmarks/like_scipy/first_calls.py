"""Prints the milliseconds that a script's first calls take, on arrays too small to count."""

import time

import halley as hl
import scipy.sparse as sp

from like_scipy import jobs

matrix = sp.diags_array([-1.0, 4, -1], offsets=[-1, 0, 1], shape=(100, 100), format="csr")
start = time.perf_counter()
held = hl.tensor(matrix)
jobs.page_rank(abs(held)), jobs.conjugate_gradients(held), jobs.tf_idf(abs(held))
hl.einsum("ij,jk->ik", matrix, matrix)
print(1e3 * (time.perf_counter() - start))
