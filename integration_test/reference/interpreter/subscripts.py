"""What subscripts reach.

A `place` is the table of one subscript: the coordinate that it gives at each point.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce

from . import algebra, indices, tree
from .fault import Fault
from .formats import Key
from .scalars import is_integer
from .scope import Scope
from .table import Point, Table, tabulate
from .values import Tensor


@dataclass
class PlainSubscripts:
    """For each dimension, an index's name or a fixed coordinate."""

    items: list[str | int]

    def key(self, point: Point) -> Key:
        return tuple([point[item] if isinstance(item, str) else item for item in self.items])

    def point(self, by_dimension: Sequence[int]) -> Point:
        pairs = zip(self.items, by_dimension, strict=True)
        return {item: number for item, number in pairs if isinstance(item, str)}


def in_range(coordinate: int, size: int) -> int:
    if not 0 <= coordinate < size:
        raise Fault(f"subscript {coordinate} is out of range for size {size}")
    return coordinate


def coordinates(place: Table) -> Iterator[int]:
    return (int(place.value(point).real) for point in place.points(place.sizes))


def check_place(scope: Scope, subscript: tree.Expression, place: Table, size: int) -> None:
    """Only a subscript that is made of indices and scalars may pass an edge."""
    if not is_integer(place.dtype):
        raise Fault("a computed subscript must have a whole-number type; to divide, write div")
    if indices.subscripting(scope, subscript):
        for coordinate in coordinates(place):
            in_range(coordinate, size)


def key_at(places: list[Table], point: Point) -> Key:
    return tuple([int(place.value(point).real) for place in places])


def common(tables: list[Table]) -> Table:
    """The first table's entries, where all of them have one."""
    return reduce(partial(algebra.meet, "first"), tables)


def gather(tensor: Tensor, places: list[Table]) -> Table:
    asked, entries = common(places), tensor.entries
    pairs = zip(places, tensor.shape, strict=True)
    is_inside = all(0 <= c < size for place, size in pairs for c in coordinates(place))
    is_full = tensor.format.dense and asked.rule and is_inside
    points = None if is_full else asked.points(asked.sizes)
    table = tabulate(asked.sizes, tensor.dtype, lambda p: entries.get(key_at(places, p)), points)
    return replace(table, unlimited=tensor.format.dense and all(p.drops_zeros for p in places))
