"""The peers' side. CuPy calls cuSPARSE, and so does PyTorch for the product that CuPy lacks."""

import importlib
from collections.abc import Callable
from typing import Any

import numpy as np
from peers.operands import COLUMNS, Operands, Run, pattern


class Peer:
    """Makes each kernel's operands, on the GPU or, to try this code without one, on the host."""

    def __init__(self, given: Operands, *, is_on_gpu: bool) -> None:
        self.given, self.is_on_gpu = given, is_on_gpu
        self.arrays: Any = importlib.import_module("cupy" if is_on_gpu else "numpy")
        self.sparse: Any = importlib.import_module(("cupyx." if is_on_gpu else "") + "scipy.sparse")
        self.a = self.sparse.csr_matrix(given.a)
        self.u, self.v = map(self.arrays.asarray, given.tall)

    def wait(self) -> None:
        """Return once the GPU has done all its work."""
        if self.is_on_gpu:
            self.arrays.cuda.Device().synchronize()

    def to_host(self, result: Any) -> Any:
        """Return NumPy's or SciPy's form of a result."""
        if hasattr(result, "crow_indices"):
            return self.given.like_a(result.values().cpu().numpy())
        return result.get() if self.is_on_gpu else result

    def spmv(self) -> Run:
        """Multiply by a vector."""
        x = self.arrays.asarray(self.given.vectors[0])
        return lambda: self.a @ x

    def spmm(self) -> Run:
        """Multiply by a matrix that is stored by columns, as CuPy would otherwise copy it."""
        u = self.arrays.asfortranarray(self.u)
        return lambda: self.a @ u

    def sddmm(self) -> Run:
        """Sample a product. The peer is spared multiplying by the matrix's own values."""
        torch: Any = importlib.import_module("torch")
        a = self.a
        arrays = map(torch.from_dlpack, (a.indptr, a.indices, a.data, self.u, self.v))
        pos, crd, values, u, v = arrays
        mask = torch.sparse_csr_tensor(pos, crd, values, a.shape)
        return lambda: torch.sparse.sampled_addmm(mask, u, v.T, beta=0)

    def attention(self) -> Run:
        """Run benchmarks/programs/attention.ta. Its scores are too small to need a maximum."""
        xp, a = self.arrays, self.a
        w = xp.asarray(pattern(COLUMNS * COLUMNS, 3).reshape(COLUMNS, COLUMNS) / COLUMNS)
        left, right = (xp.asarray(pattern(COLUMNS, seed) - 1) for seed in (5, 7))
        rows = xp.asarray(np.repeat(np.arange(self.given.n), np.diff(self.given.a.indptr)))
        ones, scores = xp.ones(self.given.n), a.copy()

        def layer() -> object:
            h = self.u @ w
            e = (h @ left)[rows] + (h @ right)[a.indices]
            scores.data = xp.exp(xp.maximum(e, 0.2 * e))
            scores.data /= (scores @ ones)[rows]
            return scores @ h

        return layer


KERNELS: dict[str, Callable[[Peer], Run]] = {
    "spmv": Peer.spmv,
    "spmm": Peer.spmm,
    "sddmm": Peer.sddmm,
    "attention": Peer.attention,
}
