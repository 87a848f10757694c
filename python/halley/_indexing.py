"""`T[key]`, by NumPy's rules, as one gather."""

import operator
from collections.abc import Container
from typing import Any

import numpy as np
from numpy.typing import NDArray

from halley._gather import Gather
from halley._inputs import SPARSE
from halley._operands import Operand, assign, finish, has_huge_dimension
from halley._stored import Stored
from halley._types import Type, access, make_long

Part = None | int | slice | NDArray[Any]


def _parts_of(item: Any) -> tuple[list[Part], tuple[int, ...] | None]:
    """Return what stands for one item of a key, and its shape if it is a mask."""
    if item is None or isinstance(item, slice):
        return [item], None
    if isinstance(item, int | np.integer) and not isinstance(item, bool):
        return [operator.index(item)], None
    if isinstance(item, Stored) and not item.is_dense:
        item = item.to_scipy(share=True)
    array: Any = item if isinstance(item, SPARSE) else np.asarray(item)
    if array.dtype == bool and array.ndim > 0:
        return list((array.tocsr() if _is_by_columns(array) else array).nonzero()), array.shape
    if isinstance(array, SPARSE) or (array.dtype.kind not in "iu" and array.size > 0):
        raise IndexError("an index is an integer, a slice, ..., None, or integers or truths")
    return [array if array.ndim else int(array)], None


def _is_by_columns(array: Any) -> bool:
    """Return whether SciPy would list its entries by columns, where NumPy goes by rows."""
    return isinstance(array, SPARSE) and array.ndim == 2 and array.format != "csr"


def _expand(key: Any, shape: tuple[int, ...]) -> list[Part]:
    """Return one part for each dimension, with None for each new one among them."""
    items = list(key) if isinstance(key, tuple) else [key]
    gaps = [at for at, item in enumerate(items) if item is Ellipsis]
    if len(gaps) > 1:
        raise IndexError("an index can have only one ellipsis")
    groups = [_parts_of(item) for item in items if item is not Ellipsis]
    given = sum(part is not None for parts, _ in groups for part in parts)
    if given > len(shape):
        raise IndexError(f"there are {given} indices for {len(shape)} dimensions")
    groups.insert(gaps[0] if gaps else len(groups), ([slice(None)] * (len(shape) - given), None))
    expanded: list[Part] = []
    for parts, mask in groups:
        sizes = shape[sum(part is not None for part in expanded) :][: len(parts)]
        if mask not in (None, sizes):
            raise IndexError(f"a mask of shape {mask} does not fit the sizes {sizes}")
        expanded += parts
    return expanded


def _in_range(part: Any, size: int) -> Any:
    """Return coordinates from 0, for those that may count from the end."""
    is_number = isinstance(part, int)
    if not is_number and part.size == 0:
        return part.astype(np.int64)
    least, most = (part, part) if is_number else (int(part.min()), int(part.max()))
    if least < -size or most >= size:
        raise IndexError(f"the index {least if least < -size else most} is outside the size {size}")
    if least >= 0:
        return part
    return part + size if is_number else part.astype(np.int64) % size


def _choose_format(operand: Operand, rank: int, is_dense: bool) -> tuple[str, Container[int]]:
    """Return the result's, and the dimensions whose coordinates it stores."""
    layout = operand.layout
    if is_dense or not operand.is_sparse or rank == 0:
        return "Dense", ()
    if rank == len(operand.shape):
        pairs = zip(layout.levels, layout.dimensions, strict=True)
        return layout.type.format, [dimension for kind, dimension in pairs if kind != "D"]
    if rank == 2 and not has_huge_dimension(operand.shape, [operand.value]):
        return "CSR", [1]
    return "COO", range(rank)


def _entry(operand: Operand, key: tuple[int, ...]) -> Any:
    """Return one value, by a shorter way."""
    places = map(make_long, map(_in_range, key, operand.shape))
    arguments = {f"p{at}": place for at, place in enumerate(places)}
    result = Type(operand.layout.type.dtype, 0, "Dense")
    value = assign(access("a", [*arguments]), arguments | {"a": operand.value}, result)
    return operand.dtype.type(value.item())


def index(operand: Operand, key: Any) -> Any:
    """Return a number, or what the key selects. Single places that lists give are dense."""
    if type(key) is tuple and [*map(type, key)] == [int] * len(operand.shape):
        return _entry(operand, key)
    parts, sizes = _expand(key, operand.shape), iter(operand.shape)
    lists = [part for part in parts if isinstance(part, np.ndarray)]
    try:
        listed = np.broadcast_shapes(*[each.shape for each in lists]) if lists else ()
    except ValueError as error:
        raise IndexError(str(error)) from None
    # The lists' dimensions stand where the lists do, or first if something stands between them.
    places = [at for at, part in enumerate(parts) if isinstance(part, int | np.ndarray)]
    first = places[0] if places and places[-1] - places[0] < len(places) else 0
    is_alone = len(lists) == len(listed) == len(places) == 1
    rank = len(parts) - len(places) + len(listed)
    format, compressed = _choose_format(operand, rank, rank == 1 and len(lists) > 1)

    gather, names = Gather(operand, compressed), []
    for at, part in enumerate(parts):
        if at == first and not is_alone:
            names = [gather.add_dimension(size) for size in listed]
        if part is None:
            gather.add_dimension(1)
        elif isinstance(part, slice):
            gather.cut(part, next(sizes))
        elif isinstance(part, int):
            gather.subscripts.append(gather.take(_in_range(part, next(sizes))))
        elif is_alone:
            gather.pick_alone(_in_range(part, size := next(sizes)), size)
        else:
            gather.pick(_in_range(part, next(sizes)), listed, names)
    return finish(gather.run(format), operand.dtype, [operand])
