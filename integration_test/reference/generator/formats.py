"""Random formats."""

from dataclasses import dataclass
from itertools import pairwise

from ..interpreter.formats import Format, named_format
from .dice import Dice

USUAL = {
    1: ["Dense", "Sparse"],
    2: ["Dense", "Dense", "CSR", "CSR", "CSR", "CSC", "DCSR", "DCSC", "COO"],
    3: ["Dense", "Dense", "CSF", "CSF", "COO", "ModeGeneric"],
}


@dataclass
class SpelledFormat:
    text: str
    meaning: Format


def named(name: str, rank: int) -> SpelledFormat:
    return SpelledFormat(name, named_format([name], [], rank))


def usual_format(dice: Dice, rank: int) -> SpelledFormat:
    return named(dice.choice(USUAL.get(rank, ["Dense", "CSF", "COO"])), rank)


def any_format(dice: Dice, rank: int) -> SpelledFormat:
    if dice.chance(0.7):
        return usual_format(dice, rank)
    return level_by_level(dice, rank, ["D", "D", "CU", "CU", "LU"])


def compressed_format(dice: Dice, rank: int) -> SpelledFormat:
    """Has no dense level, so its dimensions may be of any size."""
    if dice.chance(0.6):
        return named(dice.pick("CSF", "CSF", "COO"), rank)
    return level_by_level(dice, rank, ["CU", "CU", "LU"])


def dense_beneath(dice: Dice, rank: int, is_reordered: bool = True) -> SpelledFormat:
    """Has a dense level under a compressed one, so the rank is at least 2."""
    while True:
        form = level_by_level(dice, rank, ["D", "D", "CU", "CU", "LU"], is_reordered)
        if any(above != "D" and kind == "D" for above, kind in pairwise(form.meaning.kinds)):
            return form


def often_dense_beneath(dice: Dice, rank: int) -> SpelledFormat:
    return dense_beneath(dice, rank) if rank > 1 and dice.chance(0.5) else any_format(dice, rank)


def level_by_level(
    dice: Dice, rank: int, unique_kinds: list[str], is_reordered: bool = True
) -> SpelledFormat:
    kinds: list[str] = []
    while len(kinds) < rank:
        singletons = dice.pick(0, dice.randrange(rank - len(kinds)))
        kinds.append(dice.pick("CN", "CN", "LN") if singletons else dice.choice(unique_kinds))
        kinds += ["S"] * singletons
    order = dice.shuffled(range(rank)) if is_reordered else list(range(rank))
    text = f"{{{', '.join(kinds)}}}, {{{', '.join(map(str, order))}}}"
    return SpelledFormat(text, named_format(kinds, order, rank))
