"""Needs each library that a wheel must bring. scripts/check-install runs it in a bare root."""

import os
import subprocess
import sys
from pathlib import Path

import halley as hl
import numpy as np
import scipy.sparse as sp

os.chdir(Path(__file__).parent)
dense = np.random.default_rng(0).random((300, 300)) + 300 * np.eye(300)
sparse = sp.diags_array([1.0, 4, 1], offsets=[-1, 0, 1], shape=(300, 300), format="csr")
assert np.allclose(hl.einsum("ij,jk", dense, dense), dense @ dense)
for matrix in dense, sparse:
    assert np.allclose(matrix @ hl.eval("x = solve(A, b)", A=matrix, b=np.ones(300)), 1)
assert np.allclose(hl.tensor(sparse).expm1().toarray(), sparse.expm1().toarray())
hl.write(sparse, "saved.npz")
assert (hl.read("saved.npz") != sparse).nnz == 0

command = Path(sys.executable).with_name("halley")
subprocess.run([command, "examples/cp_als.ta", "examples/data/visits.tns"], check=True)
subprocess.run([command, "examples/pagerank.ta", "saved.npz"], check=True)
