"""The operations on tables: the "Entries" section of the language."""

import math
from collections.abc import Callable, Iterable
from itertools import chain

from .scalars import BINARY, Number, convert, identity, refuse_complex, result_dtype
from .table import Point, Table, constant, group, key_of, tabulate


def combine(op: str, a: Table, b: Table, dtype: str) -> Callable[[Point], Number]:
    if op in ("first", "second"):
        return (a if op == "first" else b).value
    return lambda point: BINARY[op](convert(a.value(point), dtype), convert(b.value(point), dtype))


def intersection(a: Table, b: Table) -> Iterable[Point] | None:
    """None stands for every point."""
    if a.rule and b.rule:
        return None
    if a.rule or b.rule:
        return (b if a.rule else a).points(a.sizes | b.sizes)
    common = [index for index in a.sizes if index in b.sizes]
    partners = group(b.points(b.sizes), common)
    return (p | q for p in a.points(a.sizes) for q in partners.get(key_of(p, common), ()))


def meet(op: str, a: Table, b: Table) -> Table:
    dtype = {"first": a.dtype, "second": b.dtype}.get(op) or result_dtype(op, a.dtype, b.dtype)
    return tabulate(a.sizes | b.sizes, dtype, combine(op, a, b, dtype), intersection(a, b))


def union(op: str, a: Table, b: Table, keeps_lone_side: bool = False) -> Table:
    sizes, dtype = a.sizes | b.sizes, result_dtype(op, a.dtype, b.dtype)
    combined = combine(op, a, b, dtype)

    def lone_or_combined(point: Point) -> Number | None:
        x, y = a.entry(point), b.entry(point)
        return y if x is None else x if y is None else combined(point)

    points = None if a.rule or b.rule else chain(a.points(sizes), b.points(sizes))
    return tabulate(sizes, dtype, lone_or_combined if keeps_lone_side else combined, points)


def test(op: str, a: Table, b: Table) -> Table:
    compared_as = result_dtype(op, a.dtype, b.dtype)
    return tabulate(a.sizes | b.sizes, "whole", combine(op, a, b, compared_as))


def has(a: Table) -> Table:
    return tabulate(a.sizes, "whole", lambda point: a.entry(point) is not None)


def apply(function: Callable[[Number], Number], a: Table, dtype: str) -> Table:
    points = None if a.rule else a.points(a.sizes)
    return tabulate(
        a.sizes, dtype, lambda point: function(convert(a.value(point), a.dtype)), points
    )


def select(a: Table, condition: Table) -> Table:
    sizes = a.sizes | condition.sizes
    points = intersection(a, condition) or a.points(sizes)
    return tabulate(sizes, a.dtype, lambda p: a.entry(p) if condition.value(p) else None, points)


def where(condition: Table, a: Table, b: Table) -> Table:
    sizes, dtype = condition.sizes | a.sizes | b.sizes, result_dtype("where", a.dtype, b.dtype)
    points = None if a.rule and b.rule else chain(a.points(sizes), b.points(sizes))
    return tabulate(sizes, dtype, lambda p: (a if condition.value(p) else b).entry(p), points)


def reduce(add: str, a: Table, over: list[str]) -> Table:
    """`add` is a binary operation, or COUNT, ARGMIN or ARGMAX."""
    refuse_complex(add, a.dtype)
    sizes = {index: size for index, size in a.sizes.items() if index not in over}
    dtype = a.dtype if add in BINARY else "long"

    def reduced(points: list[Point]) -> Number:
        if add.startswith("ARG"):
            return best_coordinate(add, [(a.value(point).real, point[over[0]]) for point in points])
        return len(points) if add == "COUNT" else fold(add, map(a.value, points), dtype)

    if a.rule:
        inner = list(a.points({index: a.sizes[index] for index in over}))
        return tabulate(sizes, dtype, lambda outer: reduced([outer | point for point in inner]))
    if not sizes:
        return constant(reduced(list(a.points(a.sizes))), dtype)
    groups = group(a.points(a.sizes), sizes)
    return Table(sizes, dtype, {key: reduced(points) for key, points in groups.items()})


def fold(add: str, values: Iterable[Number], dtype: str) -> Number:
    total = identity(add, dtype)
    for value in values:
        total = convert(BINARY[add](total, value), dtype)
    return total


def best_coordinate(add: str, candidates: list[tuple[float, int]]) -> int:
    sign = 1 if add == "ARGMIN" else -1
    ranked = [((0, 0) if math.isnan(v) else (1, sign * v), at) for v, at in candidates]
    return min(ranked)[1] if ranked else -1
