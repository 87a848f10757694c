"""Draws the sizes, formats and patterns of operands, and makes them at any scale."""

from dataclasses import dataclass
from random import Random
from typing import Any

import halley as hl
import numpy as np
import scipy.sparse as sp
from contraction.order import Sizes, volume

_SPARSE_FORMATS = {1: ["sparse"], 2: ["csr", "csr", "csc", "coo", "dcsr"], 3: ["csf", "coo"]}
_PATTERNS = ["uniform", "uniform", "banded", "hub row", "hub column"]


@dataclass(frozen=True)
class Extent:
    """An index's size: `thin` if that is set, else a multiple of the scale."""

    thin: int = 0
    multiple: float = 1

    def at(self, scale: int) -> int:
        return self.thin or round(self.multiple * scale)


def draw_extent(random: Random, thin_chance: float) -> Extent:
    if random.random() < thin_chance:
        return Extent(thin=random.choice([2, 3, 4, 8, 16, 32, 64]))
    return Extent(multiple=random.choice([0.25, 1, 1, 1, 4]))


def draw_sparse_format(random: Random, rank: int) -> str:
    return random.choice(_SPARSE_FORMATS[rank]) if rank else "dense"


@dataclass(frozen=True)
class Operand:
    """A tensor with values in (0, 1), or a vector of subscripts.

    A sparse one has about `degree` entries for each coordinate of its longest index. One whose
    pattern is "subscripts" maps its first index to its second, and is modelled as that matrix.
    """

    indices: str
    format: str = "dense"
    pattern: str = ""
    degree: float = 1

    def stored_values(self, sizes: Sizes) -> float:
        if not self.pattern:
            return volume(self.indices, sizes)
        return self.degree * max(sizes[index] for index in self.indices)

    def array(self, sizes: Sizes, random: np.random.Generator) -> Any:
        """Return an ndarray or a COO array."""
        shape = [sizes[index] for index in self.indices]
        if not self.pattern:
            return random.random(shape)
        count = max(1, round(self.stored_values(sizes)))
        columns = [random.integers(size, size=count) for size in shape]
        if self.pattern == "subscripts":
            columns = [np.arange(shape[0]), random.integers(shape[1], size=shape[0])]
        elif self.pattern == "banded":
            along = np.arange(count)
            columns = [
                (along * size // count + random.integers(4, size=count)) % size for size in shape
            ]
        elif self.pattern.startswith("hub"):
            along = np.arange(max(shape))
            hub = [along % size for size in shape]
            hub[0 if self.pattern == "hub row" else -1] = np.zeros_like(along)
            columns = [np.concatenate(pair) for pair in zip(columns, hub, strict=True)]
        places = np.unique(np.ravel_multi_index(columns, shape))
        coordinates = np.array(np.unravel_index(places, shape), np.int32)
        return sp.coo_array((random.random(len(places)), tuple(coordinates)), tuple(shape))

    def tensor(self, array: Any) -> hl.Tensor:
        source = array.col if self.pattern == "subscripts" else array
        return hl.tensor(source, format=self.format)


def draw_sparse(random: Random, indices: str) -> Operand:
    format = draw_sparse_format(random, len(indices))
    if len(indices) == 1:
        return Operand(indices, format, "uniform", random.choice([1 / 256, 1 / 16]))
    return Operand(indices, format, random.choice(_PATTERNS), random.choice([0.25, 2, 4, 8]))
