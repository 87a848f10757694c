"""What a NumPy user does to repeat a sparse statement: saves where each value goes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from peers.checksum import Deferred
from peers.operands import Array, Operands, Run, Ways


def _slots(part: sp.sparray, whole: sp.csr_array) -> Array:
    """Return the position in `whole` of each entry of `part`."""
    sought, known = (np.ravel_multi_index(m.tocoo().coords, m.shape) for m in (part, whole))
    return np.searchsorted(known, sought)


def _filling(pattern: sp.csr_array, compute: Callable[[], Array]) -> Run:
    def run() -> Deferred:
        arrays = compute(), pattern.indices, pattern.indptr
        return Deferred(lambda: sp.csr_array(arrays, shape=pattern.shape))

    return run


@dataclass
class SavedSlots:
    """Finding the slots is not timed."""

    given: Operands

    def repeated_add_shifted(self) -> Ways:
        a, b = self.given.a, self.given.shifted
        c = abs(a) + abs(b)
        in_a, in_b = _slots(a, c), _slots(b, c)

        def add() -> Array:
            values = np.zeros(c.nnz)
            values[in_a] = a.data
            np.add.at(values, in_b, b.data)
            return values

        return {"numpy-add-at": _filling(c, add)}

    def repeated_transpose(self) -> Ways:
        a, c = self.given.a, self.given.transposed
        order = _slots(c.T, a)
        return {"numpy-take": _filling(c, lambda: a.data.take(order))}

    def repeated_assemble(self) -> Ways:
        triplets = self.given.triplets
        c = triplets.tocsr()
        slots = _slots(triplets, c)
        return {"numpy-bincount": _filling(c, lambda: np.bincount(slots, triplets.data, c.nnz))}
