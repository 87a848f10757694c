"""CUMSUM, RANK and TOP. Each works on a fibre: the entries that differ only in one index."""

import math
from itertools import accumulate

from .fault import Fault
from .formats import Entries, Key
from .scalars import convert, is_integer, refuse_complex
from .table import Table, group, key_of


def fibres(name: str, a: Table, index: str) -> list[Entries]:
    """Each is in ascending order of `index`."""
    refuse_complex(name, a.dtype)
    if index not in a.sizes:
        raise Fault(f"{name}: {index} is not an index of its operand")
    points = sorted(a.points(a.sizes), key=lambda point: point[index])
    groups = group(points, [other for other in a.sizes if other != index])
    return [{key_of(p, a.sizes): a.value(p) for p in fibre} for fibre in groups.values()]


def with_values(a: Table, dtype: str, entries: Entries) -> Table:
    if a.rule:
        return Table(a.sizes, dtype, rule=entries.__getitem__)
    return Table(a.sizes, dtype, entries, unlimited=a.unlimited)


def by_value(fibre: Entries, descending: bool = False) -> list[Key]:
    """A NaN is the largest, and ties keep their order."""

    def order(key: Key) -> tuple[float, ...]:
        return (1,) if math.isnan(fibre[key].real) else (0, fibre[key].real)

    return sorted(fibre, key=order, reverse=descending)


def running_sum(a: Table, index: str) -> Table:
    dtype = "long" if is_integer(a.dtype) else a.dtype
    sums: Entries = {}
    for fibre in fibres("CUMSUM", a, index):
        totals = accumulate(fibre.values(), lambda total, value: convert(total + value, dtype))
        sums.update(zip(fibre, totals, strict=True))
    return with_values(a, dtype, sums)


def rank(a: Table, index: str) -> Table:
    ranked = (enumerate(by_value(fibre)) for fibre in fibres("RANK", a, index))
    return with_values(a, "long", {key: place for fibre in ranked for place, key in fibre})


def top(a: Table, index: str, count: int) -> Table:
    if count < 0:
        raise Fault(f"TOP cannot keep {count} entries")
    kept = {
        key: fibre[key]
        for fibre in fibres("TOP", a, index)
        for key in by_value(fibre, descending=True)[:count]
    }
    return Table(a.sizes, a.dtype, kept)
