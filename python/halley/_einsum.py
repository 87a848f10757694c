"""NumPy's einsum, for sparse operands too."""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from halley._code import CACHED, Call, Kernel, convert, needs_wide
from halley._devices import is_gpu_array
from halley._inputs import SPARSE, adopt_typed
from halley._native import Value
from halley._outputs import deliver, has_tensor, is_hypersparse, store
from halley._statement import Wishes, kernel_for
from halley._subscripts import from_sublists, to_statement
from halley._tensor import Tensor
from halley._types import DType, Type, decode, element_for, make_number

# An operand's code, its own dtype, and which of its sizes are 1, if any is.
Description = tuple[int, DType, tuple[bool, ...] | None]


class Plan(NamedTuple):
    """How to run one kind of call."""

    kernel: Kernel
    is_wide: bool
    # What the arguments must become, unless they all have the element type already.
    casts: tuple[Type, ...] | None
    # If they may not be copied instead, a first argument of 1 that has the element type.
    unit: Value | None
    # NumPy's type of the result.
    dtype: DType


def _computed_for(out_dtype: DType, operands: DType) -> DType:
    """Return the type to compute in for an `out` that is at least as wide as the operands."""
    widest = np.complex128 if operands.kind == "c" else np.float64
    if np.can_cast(out_dtype, widest):
        return out_dtype.newbyteorder("=")
    # Complex for real operands, or of extended precision.
    return np.dtype(np.float32 if np.can_cast(out_dtype, np.complex64) else widest)


@functools.lru_cache(CACHED)
def _plan(
    subscripts: str,
    operands: tuple[Description, ...],
    out_dtype: DType | None,
    format: str | None,
    is_tensor: bool,
    is_hypersparse: bool,
    copy: bool,
) -> Plan:
    codes = [code for code, _, _ in operands]
    given = tuple(decode(code).type for code in codes)
    names = [f"operand{number}" for number in range(len(operands))]
    ones = [flags or (False,) * decode(code).type.rank for code, _, flags in operands]

    dtype = np.result_type(*(dtype for _, dtype, _ in operands))
    if out_dtype is not None and out_dtype.kind in "iufc" and np.can_cast(dtype, out_dtype):
        dtype = _computed_for(out_dtype, dtype)
    # Truths are counted, and the count must not wrap to 0.
    element = np.dtype(np.int64) if dtype.kind == "b" else element_for(dtype)
    types = tuple(each._replace(dtype=element) for each in given)
    unit, scalars = None, {}
    if not copy and any(each.rank > 0 and each.dtype != element for each in given):
        # `unit .* a .* b` widens each value as it is read. That rules out BLAS, which is
        # why the operands are converted where copies are allowed.
        types, unit, scalars = given, make_number(1, element), {"unit": Type(element, 0, "Dense")}
    text = to_statement(subscripts, names, ones, list(scalars))
    wishes = Wishes(format, element, is_tensor, is_hypersparse)
    kernel = kernel_for(text, scalars | dict(zip(names, types, strict=True)), wishes)
    casts = None if types == given else types
    return Plan(kernel, needs_wide(codes, copy=copy), casts, unit, dtype)


def _with_dtype(result: Any, dtype: DType) -> Any:
    """Narrowing wraps integers just as computing in the narrow type would have."""
    if isinstance(result, int | float | complex):
        return np.array(result).astype(dtype)[()]
    is_unrepresentable = isinstance(result, SPARSE) and dtype == np.float16
    if isinstance(result, Tensor) or is_unrepresentable or is_gpu_array(result):
        return result
    return result.astype(dtype, copy=False)


def _choose(
    subscripts: str, operands: Sequence[Any], out: Any, format: str | None, copy: bool
) -> tuple[Kernel, bool, list[Value], list[Value], DType]:
    """Return the kernel, its width, the operands as adopted and as it takes them, and a dtype."""
    arguments, described = [], []
    for given in operands:
        value, own = adopt_typed(given, copy)
        shape = value.shape
        ones = tuple(size == 1 for size in shape) if 1 in shape else None
        arguments.append(value)
        described.append((value.code, own, ones))
    if out is not None:
        format = Wishes.format_for(format, out)
    out_dtype = out.dtype if isinstance(out, np.ndarray) else None
    kind = has_tensor(operands), is_hypersparse(arguments)
    plan = _plan(subscripts, tuple(described), out_dtype, format, *kind, copy)
    cast = arguments
    if plan.casts:
        cast = [convert(*each) for each in zip(arguments, plan.casts, strict=True)]
    elif plan.unit:
        cast = [plan.unit, *arguments]
    return plan.kernel, plan.is_wide, arguments, cast, plan.dtype


def prepare_einsum(
    subscripts: str, /, *operands: Any, format: str | None = None, optimize: Any = True
) -> Call:
    """Return the call that `einsum` would make."""
    kernel, is_wide, arguments, cast, _ = _choose(subscripts, operands, None, format, True)
    return Call(kernel, cast, is_wide, 0, arguments, {at: at for at in range(len(operands))})


def einsum(
    subscripts: Any,
    /,
    *operands: Any,
    out: Any = None,
    format: str | None = None,
    copy: bool = True,
    share: bool = False,
    optimize: Any = True,
) -> Any:
    """Return a sum of products, by the rules of `numpy.einsum`.

    The result is sparse if sparse operands limit it, and a Tensor if an operand is one.

    Args:
        subscripts: Such as "ij,j->i"; or the first operand, if lists of numbers are used.
        *operands: SciPy arrays or matrices, Tensors, or what NumPy makes arrays of.
        out: An array for a dense result. It may be one of the operands. If its type is
            wider than theirs, the products are computed in it.
        format: The result's, such as "dense", "csr" or "{D, CU}, {1, 0}".
        copy: If False, raise ValueError where an operand would have to be copied.
        share: Let a SciPy result's index arrays be read-only views of an operand's.
        optimize: Accepted as NumPy's is. The order of contraction is always chosen.
    """
    if not isinstance(subscripts, str):
        subscripts, listed = from_sublists((subscripts, *operands))
        operands = tuple(listed)
    kernel, is_wide, arguments, cast, dtype = _choose(subscripts, operands, out, format, copy)
    result = deliver(kernel.run(cast, is_wide)[0], operands, arguments, share)
    if getattr(result, "dtype", None) is not dtype:
        result = _with_dtype(result, dtype)
    return result if out is None else store(result, out, "safe")
