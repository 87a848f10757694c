"""Sends entries to the places that a target's computed subscripts give."""

from .exactness import guard_landing
from .fault import Fault
from .formats import Key
from .scalars import BINARY, Number, convert, result_dtype
from .subscripts import common, in_range, key_at
from .table import Table
from .values import Tensor

# The values that land on each place of the target.
Landings = dict[Key, list[Number]]


def landings(values: Table, places: list[Table], shape: list[int]) -> Landings:
    sent = common([values, *places])
    landed: Landings = {}
    for point in sent.points(sent.sizes):
        key = tuple(map(in_range, key_at(places, point), shape))
        landed.setdefault(key, []).append(sent.value(point))
    return landed


def scatter(target: Tensor, update: str, landed: Landings, sent_as: str, exact: bool) -> None:
    if update in ("*", "/"):
        raise Fault(f"a scatter cannot take {update}=")
    dtype = result_dtype(update, target.dtype, sent_as) if update else target.dtype
    entries = dict(target.entries)
    for key, values in landed.items():
        start = [entries.get(key, 0)] if update in ("+", "-") or (update and key in entries) else []
        total, *rest = terms = [convert(value, dtype) for value in start + values]
        if exact:
            guard_landing(update, terms, dtype)
        for value in rest:
            total = convert(BINARY[update or "any"](total, value), dtype)
        entries[key] = total
    target.store(target.shape, entries)
