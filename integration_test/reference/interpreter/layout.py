"""From a tensor's entries to the pos and crd arrays of its levels."""

from dataclasses import dataclass
from itertools import accumulate, chain, groupby, pairwise, takewhile
from typing import NamedTuple

from .fault import refuse_huge
from .formats import KINDS_WITH_CRD, KINDS_WITH_POS, Entries, Format, Key


class Position(NamedTuple):
    """A place in a level. Both fields hold coordinates in the order of the levels."""

    path: Key
    beneath: list[Key]


@dataclass
class Level:
    size: int
    pos: list[int] | None
    crd: list[int] | None


@dataclass
class Layout:
    levels: list[Level]
    # What has a value, in storage order: the entries, and what dense levels add to them.
    stored: list[Key]


def lay_out(entries: Entries, shape: list[int], form: Format) -> Layout:
    positions = [Position((), sorted(map(form.by_level, entries)))]
    levels = []
    for kind, size in zip(form.kinds, form.by_level(shape), strict=True):
        refuse_huge(len(positions) * size if kind == "D" else 0)
        fibres = [
            dense_fibre(parent, size) if kind == "D" else compressed_fibre(parent, form)
            for parent in positions
        ]
        positions = list(chain(*fibres))
        crd = [position.path[-1] for position in positions] if kind in KINDS_WITH_CRD else None
        levels.append(Level(size, pos_array(kind, fibres) if kind in KINDS_WITH_POS else None, crd))
    return Layout(levels, [form.by_dimension(position.path) for position in positions])


def dense_fibre(parent: Position, size: int) -> list[Position]:
    fibre = [Position((*parent.path, coordinate), []) for coordinate in range(size)]
    for key in parent.beneath:
        fibre[key[len(parent.path)]].beneath.append(key)
    return fibre


def compressed_fibre(parent: Position, form: Format) -> list[Position]:
    """A coordinate repeats for each distinct path through the `S` levels under it."""
    level = len(parent.path)
    singletons = len(list(takewhile("S".__eq__, form.kinds[level + 1 :])))
    runs = groupby(parent.beneath, lambda key: key[: level + 1 + singletons])
    return [Position(path[: level + 1], list(keys)) for path, keys in runs]


def pos_array(kind: str, fibres: list[list[Position]]) -> list[int]:
    bounds = list(accumulate(map(len, fibres), initial=0))
    return list(chain(*pairwise(bounds))) if kind in ("LU", "LN") else bounds
