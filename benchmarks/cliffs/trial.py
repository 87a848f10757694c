"""Makes a seed's statement and operands at two scales, and works out their model costs."""

from dataclasses import dataclass
from random import Random
from typing import Any

import halley as hl
import numpy as np
from contraction.order import Sizes, cheapest_order, pattern_of, volume

from cliffs.families import FAMILIES, Case
from cliffs.operands import draw_sparse_format

# The first scale at which a case fits the limits is used, and an eighth of it.
SCALES, STEP = (8192, 2048, 512, 128, 64), 8
MOST_VALUES, MOST_MULTIPLICATIONS = 1_500_000, 4_000_000
# A result is stored sparse only if at most this share of it has entries.
MOST_DENSITY = 1 / 8


@dataclass(frozen=True)
class Instance:
    """A case's operands at one scale, with the result's format and the model cost."""

    sizes: Sizes
    arrays: dict[str, Any]
    format: str
    cost: int


@dataclass(frozen=True)
class Trial:
    case: Case
    small: Instance
    large: Instance

    def tensors(self, instance: Instance) -> dict[str, Any]:
        return {name: self.case.operands[name].tensor(x) for name, x in instance.arrays.items()}

    def run(self, tensors: dict[str, Any]) -> None:
        format = self.large.format if self.case.target else None
        if self.case.einsum:
            hl.einsum(self.case.einsum, *tensors.values(), format=format)
        else:
            hl.eval(self.case.statement, format=format, **tensors)

    def explain(self) -> str:
        format = self.large.format if self.case.target else None
        return hl.compile(self.case.statement).explain(format=format, **self.tensors(self.large))


def _instance(
    case: Case, scale: int, seed: int, format: str, most_density: float
) -> Instance | None:
    """Return None if it is too large. The result is dense if it is fuller than `most_density`."""
    sizes = {index: extent.at(scale) for index, extent in case.extents.items()}
    if sum(operand.stored_values(sizes) for operand in case.operands.values()) > MOST_VALUES:
        return None
    random = np.random.default_rng(seed)
    arrays = {name: operand.array(sizes, random) for name, operand in case.operands.items()}
    patterns = [pattern_of(case.operands[name].indices, arrays[name]) for name in case.factors]
    order = cheapest_order(patterns, case.kept, sizes, MOST_MULTIPLICATIONS)
    if not order:
        return None
    result = volume(case.target, sizes)
    if format != "dense" and order.result_entries <= most_density * result:
        result = order.result_entries
    else:
        format = "dense"
    if result > MOST_VALUES:
        return None
    stored = sum(array.size for array in arrays.values()) + sum(sizes.values())
    return Instance(sizes, arrays, format, order.multiplications + stored + result)


def draw_trial(family: str, seed: int) -> Trial:
    random = Random(f"{family} {seed}")
    while True:
        case = FAMILIES[family](random)
        format = draw_sparse_format(random, len(case.target)) if case.is_limited else "dense"
        for scale in SCALES:
            large = _instance(case, scale, seed, format, MOST_DENSITY)
            if large and (small := _instance(case, scale // STEP, seed, large.format, 1)):
                return Trial(case, small, large)
