"""The value of a tensor expression: which entries it has, and what they hold."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from math import prod

from .fault import refuse_huge
from .formats import Entries, Key
from .scalars import Number, convert

# Both by index name.
Sizes = dict[str, int]
Point = dict[str, int]


@dataclass
class Table:
    """Has the listed `entries`, or else one at every point, given by `rule`."""

    sizes: Sizes
    dtype: str
    entries: Entries = field(default_factory=dict)
    rule: Callable[[Key], Number] | None = None
    # Only an edge, or one side of a `where`, keeps this from having an entry everywhere.
    unlimited: bool = False

    @property
    def drops_zeros(self) -> bool:
        """Whether a sparse target gets only the non-zeros."""
        return self.unlimited or self.rule is not None

    def entry(self, point: Point) -> Number | None:
        key = key_of(point, self.sizes)
        return self.rule(key) if self.rule else self.entries.get(key)

    def value(self, point: Point) -> Number:
        return or_zero(self.entry(point))

    def points(self, sizes: Sizes) -> Iterator[Point]:
        """Where this has an entry, once it is broadcast to `sizes`."""
        listed = [] if self.rule else list(self.sizes)
        broadcast = [index for index in sizes if index not in listed]
        for key in [()] if self.rule else self.entries:
            refuse_huge(prod(sizes[index] for index in broadcast))
            for rest in product(*(range(sizes[index]) for index in broadcast)):
                yield dict(zip(listed + broadcast, key + rest, strict=True))


def or_zero(entry: Number | None) -> Number:
    return 0 if entry is None else entry


def key_of(point: Point, indices: Iterable[str]) -> Key:
    return tuple([point[index] for index in indices])


def constant(value: Number, dtype: str) -> Table:
    return Table({}, dtype, rule=lambda key: value)


def tabulate(
    sizes: Sizes,
    dtype: str,
    entry: Callable[[Point], Number | None],
    points: Iterable[Point] | None = None,
) -> Table:
    """Asks `entry` at each of `points` or, without them, later at whatever point is looked up."""

    def rule(key: Key) -> Number:
        return convert(or_zero(entry(dict(zip(sizes, key, strict=True)))), dtype)

    if not sizes:
        return constant(rule(()), dtype)
    if points is None:
        return Table(sizes, dtype, rule=cache(rule))
    found = ((key_of(point, sizes), entry(point)) for point in points)
    return Table(sizes, dtype, {key: convert(v, dtype) for key, v in found if v is not None})


def group(points: Iterable[Point], indices: Iterable[str]) -> dict[Key, list[Point]]:
    groups: dict[Key, list[Point]] = {}
    for point in points:
        groups.setdefault(key_of(point, indices), []).append(point)
    return groups
