"""A Tensor's entries in other places: transposed, reshaped, or along a diagonal."""

import math
import operator
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from halley._code import convert
from halley._native import Value, assemble
from halley._operands import LARGEST_INDEX, Operand, assign, finish, own, sparse_format
from halley._types import Type, indices, make_long, spell_format


def transpose(operand: Operand, axes: Any) -> Any:
    """Return the same arrays, whose levels now store other dimensions."""
    layout, rank = operand.layout, len(operand.shape)
    order = tuple(range(rank))[::-1] if axes is None else normalize_axis_tuple(axes, rank)
    if len(order) != rank:
        raise ValueError(f"there are {len(order)} axes for {rank} dimensions")
    format = spell_format(layout.levels, [order.index(each) for each in layout.dimensions])
    source = operand.access("a", [f"i{order.index(each)}" for each in range(rank)])
    value = assign(source, {"a": operand.value}, layout.type._replace(format=format))
    return own(value, operand.dtype, [operand])


def _complete(wanted: Any, count: int) -> tuple[int, ...]:
    shape = [operator.index(size) for size in (wanted if np.ndim(wanted) else [wanted])]
    if shape.count(-1) == 1 and math.prod(shape) < 0:
        shape[shape.index(-1)] = count // -math.prod(shape)
    if math.prod(shape) != count or min(shape, default=0) < 0:
        raise ValueError(f"{count} elements do not have the shape {wanted}")
    if count >= 2**63:
        raise ValueError(f"{count} elements are too many to number")
    return tuple(shape)


def _levels(operand: Operand, dimensions: range) -> list[str]:
    """Return those of COO, or dense ones."""
    if not operand.is_sparse:
        return ["D"] * len(dimensions)
    return ["CN", *"S" * (len(dimensions) - 1)] if len(dimensions) > 1 else ["CU"]


def _renumber(
    arrays: list[Value], old: tuple[int, ...], new: tuple[int, ...], is_wide: bool
) -> list[Value]:
    """Return the index arrays of COO for other sizes, which are by level."""
    pos, *coordinates = arrays
    vector = Type(np.dtype(np.int64 if is_wide else np.int32), 1, "Dense")
    arguments = {f"c{at}": each for at, each in enumerate(coordinates)}
    arguments |= {f"s{at}": make_long(math.prod(old[at + 1 :])) for at in range(len(old))}
    number = " + ".join(f"s{at} * c{at}[i0]" for at in range(len(old)))
    renumbered = [convert(pos, vector)]
    for at, size in enumerate(new):
        place = f"({number})" if at == len(new) - 1 else f"div({number}, stride)"
        scalars = {"stride": make_long(math.prod(new[at + 1 :])), "size": make_long(size)}
        renumbered.append(assign(f"{place} % size" if at else place, arguments | scalars, vector))
    return renumbered


def reshape(operand: Operand, wanted: Any, order: str) -> Any:
    """Return its elements in another shape. Each keeps its number in C's or Fortran's order."""
    if order not in ("C", "F"):
        raise ValueError(f'order is "C" or "F", not {order!r}')
    shape = _complete(wanted, math.prod(operand.shape))
    if shape == operand.shape:
        return operand.given
    if not shape:
        return operand.given[(0,) * len(operand.shape)]
    # In that order, the entries keep their positions.
    step = 1 if order == "C" else -1
    sources, targets = range(len(operand.shape))[::step], range(len(shape))[::step]
    listed = operand.layout.type._replace(format=spell_format(_levels(operand, sources), sources))
    *index_arrays, values = assign(operand.access("a"), {"a": operand.value}, listed).vectors()
    is_wide = operand.layout.is_wide or max(shape) > LARGEST_INDEX
    if operand.is_sparse:
        index_arrays = _renumber(index_arrays, operand.shape[::step], shape[::step], is_wide)
    value = assemble(_levels(operand, targets), targets, is_wide, shape, [*index_arrays, values])
    return own(value, operand.dtype, [operand])


def diagonal(operand: Operand, offset: int, axes: tuple[int, int]) -> Any:
    """Return `numpy.diagonal`. Of a matrix it is dense."""
    rank, offset = len(operand.shape), operator.index(offset)
    row, column = normalize_axis_tuple(axes, rank)
    down, across = max(-offset, 0), max(offset, 0)
    others = [at for at in range(rank) if at not in (row, column)]
    length = max(min(operand.shape[row] - down, operand.shape[column] - across), 0)
    shape = *[operand.shape[at] for at in others], length
    *names, last = indices(len(shape))
    subscripts = dict(zip(others, names, strict=True))
    arguments = {"a": operand.value, "down": make_long(down), "across": make_long(across)}
    for at, shift in (row, "down"), (column, "across"):
        is_whole = offset == 0 and length == operand.shape[at]
        subscripts[at] = last if is_whole else f"{last} + {shift}"
    format = sparse_format(shape, [operand]) if operand.is_sparse and others else "Dense"
    result = operand.layout.type._replace(rank=len(shape), format=format)
    source = operand.access("a", [subscripts[at] for at in range(rank)])
    return finish(assign(source, arguments, result, shape), operand.dtype, [operand])
