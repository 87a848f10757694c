"""Sums, extremes and products of Tensors, in which a missing entry is 0."""

import math
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from halley._operands import Operand, assign, broadcast, finish, sparse_format
from halley._stored import BOOL
from halley._types import LONG, DType, Type, element_for, indices, make_number

# The language's own MAX and MIN pass over what is missing.
_SPELLINGS = {
    "sum": "SUM({})",
    "mean": "SUM(unit .* {})",
    "count_nonzero": "SUM({} != 0)",
    "max": "MAX(full({}, 0))",
    "min": "MIN(full({}, 0))",
    "argmax": "ARGMAX(full({}, 0))",
    "argmin": "ARGMIN(full({}, 0))",
}


def _result_type(name: str, dtype: DType) -> DType:
    if name in ("max", "min") or (dtype.kind in "fc" and name in ("sum", "mean")):
        return dtype
    return np.dtype(float) if name == "mean" else LONG


def reduce(name: str, operand: Operand, axis: Any, keepdims: bool) -> Any:
    """Return the reduction that NumPy knows by this name."""
    rank, is_extreme = len(operand.shape), name.endswith(("max", "min"))
    axes = range(rank) if axis is None else normalize_axis_tuple(axis, rank)
    count = math.prod(operand.shape[at] for at in axes)
    if is_extreme and count == 0:
        raise ValueError(f"there is no {name} along an axis of size 0")
    kept = [at for at in range(rank) if keepdims or at not in axes]
    subscripts = [f"k{at}" if at in axes else f"i{kept.index(at)}" for at in range(rank)]
    shape = tuple(1 if at in axes else operand.shape[at] for at in kept)

    dtype, term = _result_type(name, operand.dtype), operand.access("a", subscripts)
    arguments = {"a": operand.value}
    if name == "mean":
        arguments["unit"] = make_number(1, dtype)
    if not axes:
        # A reduction needs an index, even if it takes one value.
        term, arguments["one"] = f"{term} .* one[k]", Operand.of(np.ones(1, np.int32)).value
    expression = _SPELLINGS[name].format(term)
    if name in ("max", "min") and not kept:
        # A scalar has a value, which is the identity if there are no entries.
        expression = f"{name.upper()}({term})"
        expression = f"{name}({expression}, 0)" if operand.value.lengths[-1] < count else expression
    # SciPy's extremes are sparse. A dense sum of several dimensions might not fit in memory.
    least_rank = 1 if name in ("max", "min") else 2
    is_sparse = operand.is_sparse and rank - len(axes) >= least_rank and "arg" not in name and count
    format = sparse_format(shape, [operand]) if is_sparse else "Dense"
    result = Type(element_for(dtype), len(shape), format)
    reduced = finish(assign(expression, arguments, result, shape * keepdims), dtype, [operand])
    return reduced / count if name == "mean" else reduced


def matmul(left: Any, right: Any) -> Any:
    """Return `left @ right`, by NumPy's rules. It is sparse if both are."""
    a, b = operands = Operand.of(left), Operand.of(right)
    if not a.shape or not b.shape or a.shape[-1] != b.shape[-2:][0]:
        raise ValueError(f"matmul: the shapes {a.shape} and {b.shape} do not fit")
    batch = broadcast([a.shape[:-2], b.shape[:-2]]) if a.shape[2:] or b.shape[2:] else ()
    rows, columns = a.shape[-2:-1], b.shape[1:][-1:]
    shape = *batch, *rows, *columns
    names = indices(len(shape))

    def access(operand: Operand, name: str, last: list[str]) -> str:
        own = enumerate(operand.shape[:-2], len(batch) - len(operand.shape[:-2]))
        return operand.access(name, [names[at] if n == batch[at] else "0" for at, n in own] + last)

    first = access(a, "a", [*names[len(batch) :][: len(rows)], "k"])
    second = access(b, "b", ["k", *names[len(batch) + len(rows) :]])
    dtype = np.promote_types(a.dtype, b.dtype)
    element, arguments = element_for(dtype), {"a": a.value, "b": b.value}
    # The language widens a sparse operand's values as it reads them. BLAS takes one type.
    for name, each in ("a", a), ("b", b):
        if not each.is_sparse or element not in (a.layout.type.dtype, b.layout.type.dtype):
            arguments[name] = each.as_type(element)
    format = sparse_format(shape, operands) if shape and a.is_sparse and b.is_sparse else "Dense"
    product = f"{first} {'@(or, and)' if dtype == BOOL else '*'} {second}"
    return finish(assign(product, arguments, Type(element, len(shape), format)), dtype, operands)
