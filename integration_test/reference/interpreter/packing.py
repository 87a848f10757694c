"""`pack` and `unpack`: a tensor as its values, then each level's pos and crd."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from .fault import Fault
from .formats import KINDS_WITH_CRD, KINDS_WITH_POS, Entries, Key
from .scalars import Number
from .values import Tensor

Array = Sequence[Number]
# A path of coordinates from the root, with its position in the level that it has reached.
Place = tuple[Key, int]


def unpack(tensor: Tensor) -> list[Array]:
    arrays = [array for level in tensor.levels for array in (level.pos, level.crd)]
    return [list(tensor.entries.values()), *(array for array in arrays if array is not None)]


def pack(target: Tensor, values: Array, arrays: Iterator[Array]) -> Entries:
    """Reads only as much of each array as the levels above it call for."""
    form = target.format
    places: list[Place] = [((), 0)]
    try:
        for kind, size in zip(form.kinds, form.by_level(target.shape), strict=True):
            pos = [x.real for x in next(arrays)] if kind in KINDS_WITH_POS else []
            crd = [x.real for x in next(arrays)] if kind in KINDS_WITH_CRD else []
            places = [child for place in places for child in children(place, kind, size, pos, crd)]
            if kind in ("CU", "LU"):
                refuse_disorder(places)
        refuse_disorder(places)
        return {form.by_dimension(path): values[position] for path, position in places}
    except (IndexError, StopIteration):
        raise Fault("pack: an array is missing or too short") from None


def children(
    parent: Place, kind: str, size: int, pos: list[float], crd: list[float]
) -> list[Place]:
    path, position = parent
    if kind == "D":
        return [((*path, coordinate), position * size + coordinate) for coordinate in range(size)]
    positions = [position] if kind == "S" else segment(kind, pos, position)
    if not all(0 <= crd[child] < size for child in positions):
        raise Fault("pack: crd out of range")
    return [((*path, int(crd[child])), child) for child in positions]


def segment(kind: str, pos: list[float], parent: int) -> range:
    first = 2 * parent if kind in ("LU", "LN") else parent
    if not 0 <= pos[first] <= pos[first + 1]:
        raise Fault("pack: pos descends")
    return range(int(pos[first]), int(pos[first + 1]))


def refuse_disorder(places: list[Place]) -> None:
    if any(earlier >= later for (earlier, _), (later, _) in pairwise(places)):
        raise Fault("pack: crd out of order")
