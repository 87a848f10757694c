"""`T[key]`, by NumPy's rules, as one gather."""

import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from halley._inputs import SPARSE, adopt
from halley._native import Value
from halley._operands import Operand, access, assign, finish, sparse_format
from halley._stored import Stored
from halley._types import make_long

Part = None | int | slice | NDArray[Any]


def _parts_of(item: Any) -> tuple[list[Part], tuple[int, ...] | None]:
    """Return what stands for one item of a key, and its shape if it is a mask."""
    if item is None or isinstance(item, slice):
        return [item], None
    if isinstance(item, int | np.integer) and not isinstance(item, bool):
        return [operator.index(item)], None
    if isinstance(item, Stored) and not item.is_dense:
        item = item.to_scipy(share=True)
    array = item if isinstance(item, SPARSE) else np.asarray(item)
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


class _Gather:
    """A statement in the making. The result's dimensions are added in order."""

    def __init__(self, source: Value) -> None:
        self.arguments = {"a": source}
        self.shape: list[int] = []

    def add_dimension(self, size: int) -> str:
        self.shape.append(size)
        return f"i{len(self.shape) - 1}"

    def take(self, value: Value) -> str:
        name = f"p{len(self.arguments)}"
        self.arguments[name] = value
        return name

    def cut(self, part: slice, size: int) -> str:
        taken = range(*part.indices(size))
        index = self.add_dimension(len(taken))
        if taken == range(size):
            return index
        start = self.take(make_long(taken.start))
        if taken.step == 1 or len(taken) < 2:
            return f"{index} + {start}"
        return f"{self.take(make_long(taken.step))} * {index} + {start}"

    def pick(self, part: NDArray[Any], shape: tuple[int, ...], names: list[str]) -> str:
        """Return the subscript for coordinates that are broadcast to `shape`."""
        own = zip(part.shape[::-1], shape[::-1], names[::-1], strict=False)
        kept = [(size, name) for size, whole, name in own if size == whole][::-1]
        if not kept:
            return self.take(make_long(int(part.item())))
        coordinates = adopt(part.reshape([size for size, _ in kept]), True)
        return access(self.take(coordinates), [name for _, name in kept])


def index(operand: Operand, key: Any) -> Any:
    """Return a number, or what the key selects. Single places that lists give are dense."""
    parts, sizes = _expand(key, operand.shape), iter(operand.shape)
    lists = [part for part in parts if isinstance(part, np.ndarray)]
    try:
        listed = np.broadcast_shapes(*[each.shape for each in lists]) if lists else ()
    except ValueError as error:
        raise IndexError(str(error)) from None
    # The lists' dimensions stand where the lists do, or first if something stands between them.
    places = [at for at, part in enumerate(parts) if isinstance(part, int | np.ndarray)]
    first = places[0] if places and places[-1] - places[0] < len(places) else 0

    gather, subscripts, names = _Gather(operand.value), [], []
    for at, part in enumerate(parts):
        if at == first:
            names = [gather.add_dimension(size) for size in listed]
        if part is None:
            gather.add_dimension(1)
        elif isinstance(part, slice):
            subscripts.append(gather.cut(part, next(sizes)))
        elif isinstance(part, int):
            subscripts.append(gather.take(make_long(_in_range(part, next(sizes)))))
        else:
            subscripts.append(gather.pick(_in_range(part, next(sizes)), listed, names))

    shape = tuple(gather.shape)
    are_places = len(shape) == 1 and len(lists) > 1
    is_sparse = operand.is_sparse and shape and not are_places
    format = sparse_format(shape, [operand]) if is_sparse else "Dense"
    result = operand.layout.type._replace(rank=len(shape), format=format)
    value = assign(access("a", subscripts), gather.arguments, result, shape)
    return finish(value, operand.dtype, [operand])
