"""What Tensor's operators have in common. Each is a statement that assigns `r`."""

import functools
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from halley._arrays import dense_array
from halley._code import CACHED, Kernel, convert, kernel_of, needs_wide
from halley._inputs import adopt_typed
from halley._native import Value, assemble
from halley._stored import BOOL, Stored
from halley._threads import thread_count
from halley._types import DType, Layout, Type, access, decode, indices, make_long

LARGEST_INDEX, _FEW_ROWS, _ROWS_PER_ITEM = 2**31 - 1, 1 << 24, 16


class Operand(NamedTuple):
    """An array or a number, as it was given and as an argument."""

    given: Any
    value: Value
    dtype: DType
    shape: tuple[int, ...]
    layout: Layout

    @staticmethod
    def of(given: Any) -> "Operand":
        """Check it, unless it is a Tensor."""
        value, dtype = adopt_typed(given, True)
        return Operand(given, value, dtype, value.shape, decode(value.code))

    @property
    def is_sparse(self) -> bool:
        """Whether it may lack entries."""
        return not self.layout.is_dense

    def access(self, name: str, subscripts: Iterable[str] | None = None) -> str:
        """Return `name[i0, i1]`, or the same with other subscripts."""
        return access(name, indices(len(self.shape)) if subscripts is None else list(subscripts))

    def broadcast(self, name: str, shape: Sequence[int]) -> str:
        """Return its access in a result of `shape`, as NumPy would stretch it."""
        own = enumerate(self.shape, len(shape) - len(self.shape))
        return self.access(name, [f"i{at}" if size == shape[at] else "0" for at, size in own])

    def as_type(self, element: DType) -> Value:
        """Return it with other values in the same places."""
        return convert(self.value, self.layout.type._replace(dtype=element))


def broadcast(shapes: Sequence[tuple[int, ...]]) -> tuple[int, ...]:
    """Return `numpy.broadcast_shapes`, which itself refuses what no dense array could hold."""
    rank = max(map(len, shapes))
    padded = [(1,) * (rank - len(shape)) + shape for shape in shapes]
    sizes = [set(each) - {1} for each in zip(*padded, strict=True)]
    if any(len(each) > 1 for each in sizes):
        raise ValueError(f"the shapes {' and '.join(map(str, shapes))} cannot be broadcast")
    return tuple(max(each, default=1) for each in sizes)


def has_huge_dimension(sizes: Iterable[int], arguments: Iterable[Value]) -> bool:
    """Return whether a row for each coordinate of some size would dwarf all the arguments."""
    longest = max(sizes, default=0)
    return longest > _FEW_ROWS and longest > _ROWS_PER_ITEM * sum(
        sum(each.lengths) for each in arguments if each.shape
    )


def sparse_format(shape: Sequence[int], operands: Sequence[Operand]) -> str:
    """Return a sparse operand's format, so that the result can share its arrays, or a usual one."""
    if has_huge_dimension(shape, [each.value for each in operands]):
        alike = [each for each in operands if each.is_sparse and each.shape == shape]
        return alike[0].layout.type.format if alike else "COO"
    alike = [each for each in operands if each.is_sparse and len(each.shape) == len(shape)]
    if alike:
        return max(alike, key=lambda each: each.shape == shape).layout.type.format
    return "CSR" if len(shape) == 2 else "COO"


@functools.lru_cache(CACHED)
def _plan(
    expression: str,
    names: tuple[str, ...],
    codes: tuple[int, ...],
    result: Type,
    places: tuple[str, ...],
) -> tuple[Kernel, bool]:
    parameters = [decode(code).type.declare(name) for name, code in zip(names, codes, strict=True)]
    sizes = [f"n{at}" if f"n{at}" in names else None for at in range(result.rank)]
    declaration = result.declare_sized("r", sizes)
    statement = f"{access('r', places or indices(result.rank))} = {expression}"
    return kernel_of(parameters, declaration, statement, "return r;"), needs_wide(codes)


def assign(
    expression: str,
    arguments: dict[str, Value],
    result: Type,
    shape: Sequence[int] = (),
    places: tuple[str, ...] = (),
) -> Value:
    """Return `r[i0, i1, ...] = expression`, or `r[places] = expression`.

    Its sizes follow from that, or are `shape`, which are then the scalars n0, n1 and so on.
    """
    arguments = arguments | {f"n{at}": make_long(size) for at, size in enumerate(shape)}
    values = list(arguments.values())
    codes = tuple([value.code for value in values])
    kernel, is_wide = _plan(expression, tuple(arguments), codes, result, places)
    return kernel.run(values, is_wide or max(shape, default=0) > LARGEST_INDEX)[0]


def gives_tensor(operands: Sequence[Operand]) -> bool:
    """Return whether a dense result is a Tensor: if all arrays were, and one was dense."""
    arrays = [each for each in operands if each.shape]
    return any(each.value.is_on_gpu for each in arrays) or (
        all(isinstance(each.given, Stored) for each in arrays)
        and not all(each.is_sparse for each in arrays)
    )


def own(value: Value, dtype: DType, operands: Sequence[Operand]) -> Any:
    """Return a Tensor, which keeps no array that the caller may edit."""
    kind = next(type(each.given) for each in operands if isinstance(each.given, Stored))
    lenders = [each.value for each in operands if each.shape and not isinstance(each.given, Stored)]
    if lenders:
        value = value.rebuilt(decode(value.code).is_wide, lenders, thread_count())
    return kind(value, dtype == BOOL)


def finish(value: Value, dtype: DType, operands: Sequence[Operand]) -> Any:
    """Give up a result, whose type in NumPy's terms is `dtype`."""
    layout = decode(value.code)
    if not layout.levels:
        return np.array(value.item()).astype(dtype)[()]
    if layout.is_dense and not gives_tensor(operands):
        return dense_array(value, is_given_up=True).astype(dtype, copy=False)
    return own(value, dtype, operands)


def finish_array(array: Any, operands: Sequence[Operand]) -> Any:
    """Return the same for what NumPy made."""
    if np.ndim(array) == 0 or not gives_tensor(operands):
        return array
    made = Operand.of(array)
    is_on_gpu = any(each.value.is_on_gpu for each in operands)
    return own(made.value.on_gpu(False) if is_on_gpu else made.value, made.dtype, [*operands, made])


def rebuild(like: Value, shape: Sequence[int], vectors: Sequence[Value]) -> Value:
    """Return a tensor in the format of `like`. Nothing checks its arrays."""
    layout = decode(like.code)
    return assemble(layout.levels, layout.dimensions, layout.is_wide, shape, vectors)


def with_values(pattern: Value, values: Operand, operands: Sequence[Operand]) -> Any:
    """Return a Tensor with the entries of `pattern`, and these values in storage order."""
    *index_arrays, old = pattern.vectors()
    if values.is_sparse or values.shape != old.shape:
        raise ValueError(f"expected a dense vector of {old.shape[0]} values, not {values.shape}")
    value = rebuild(pattern, pattern.shape, [*index_arrays, values.value])
    return own(value, values.dtype, [*operands, values])
