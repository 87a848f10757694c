"""Random sizes and data. Most values are small, so that sums are exact in any order."""

import math
from itertools import cycle, product

from ..interpreter.formats import Entries
from ..interpreter.scalars import INTEGER_LIMITS, PARTS, Number
from .dice import Dice
from .draft import Draft, Tier, Variable

HUGE_SIZES = [70_000, 1_000_003, 2**31 - 1]
# A dense row of such a length reaches past the padding of an empty buffer.
LONG_SIZES = [200, 333, 1024, 2500]


def draw_sizes(dice: Dice, tier: Tier, largest: int) -> dict[str, int]:
    """Often equal ones, so that a tensor can be used transposed."""
    if tier.mostly_empty:
        return draw_lopsided_sizes(dice, tier, largest)
    huge = tier.hypersparse
    largest = (largest + 1) // 2 if tier.objective else largest
    sizes = [dice.choice(HUGE_SIZES) if huge else draw_size(dice, largest) for _ in tier.labels]
    equal = dice.pick(1, 1, 2, 3)
    sizes[:equal] = [sizes[0]] * equal
    # The interpreter may visit every combination of all the indices.
    while not huge and math.prod(max(1, size) for size in sizes) > max(6000, 2 * largest**2):
        shrunk = dice.randrange(1, len(sizes))
        sizes[shrunk] = (sizes[shrunk] + 1) // 2
    return dict(zip(tier.labels, dice.shuffled(sizes), strict=True))


def draw_lopsided_sizes(dice: Dice, tier: Tier, largest: int) -> dict[str, int]:
    """One long dimension. The others are short enough for the interpreter, and now and then 0."""
    long = dice.choice(LONG_SIZES)
    short = [0 if dice.chance(0.07) else draw_size(dice, largest) for _ in tier.labels[1:]]
    while long * math.prod(max(1, size) for size in short) > 25_000:
        short[short.index(max(short))] -= 1
    return dict(zip(tier.labels, dice.shuffled([long, *short]), strict=True))


def draw_size(dice: Dice, largest: int) -> int:
    return 0 if dice.chance(0.01) else max(dice.randint(1, largest), dice.randint(1, largest))


def coordinates(draft: Draft, size: int) -> list[int]:
    """Those in use: so few of a huge dimension's that tensors still overlap."""
    if draft.tier.hypersparse:
        return [0, 1, 64, 65_536, size // 2, size - 1]
    return list(range(size))


def draw_values(draft: Draft, dtype: str) -> list[Number]:
    values: list[Number] = list(range(-3, 5))
    if draft.tier.objective and dtype == "double":
        return [draft.dice.uniform(0.3, 2) * draft.dice.pick(-1, 1) for _ in range(10_000)]
    if dtype in PARTS:
        return [
            complex(real, imaginary) for real in (-2, 0, 0, 1, 3) for imaginary in (-1, 0, 0, 2)
        ]
    if not (draft.tier.has_extras and draft.dice.chance(0.2)):
        return values
    if limit := INTEGER_LIMITS.get(dtype):
        return values * 2 + draft.dice.pick([limit - 1], [-limit], [limit // 1000])
    return values * 2 + draft.dice.pick([0.5, -1.5], [math.nan], [math.inf], [-math.inf])


def draw_entries(draft: Draft, tensor: Variable) -> Entries:
    """In no order, and with some slices left empty."""
    dice, values = draft.dice, draw_values(draft, tensor.dtype)
    first, *others = (coordinates(draft, size) for size in draft.shape(tensor.labels))
    density = 1.0
    if not tensor.format.meaning.dense:
        density = dice.pick(0, 0.05, 0.2, 0.2, 0.5, 0.5, 0.5, 0.8, 1)
        first = [coordinate for coordinate in first if dice.chance(0.85)]
        if draft.tier.mostly_empty:
            # No row, one, or the usual ones.
            first = dice.shuffled(first)[: dice.pick(0, 1, len(first), len(first))]
    keys = [key for key in product(first, *others) if dice.chance(density)]
    if tensor.coordinates and dice.chance(0.5):
        # As few repeats as can be, so that some are permutations.
        return dict(zip(keys, cycle(dice.shuffled(tensor.coordinates)), strict=False))
    return {key: dice.choice(tensor.coordinates or values) for key in dice.shuffled(keys)}
