"""NumPy's ufuncs on Tensors, with SciPy's meaning: a missing entry is 0."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from halley._native import Value
from halley._operands import (
    Operand,
    assign,
    broadcast,
    finish,
    finish_array,
    own,
    sparse_format,
    with_values,
)
from halley._stored import BOOL, Stored
from halley._types import DType, Type, element_for, make_number

_COMPARISONS = {np.less: "<", np.less_equal: "<=", np.greater: ">", np.greater_equal: ">="}
_REAL_FUNCTIONS = np.expm1, np.log1p, np.log2, np.tan, np.floor, np.ceil, np.rint, np.sign
_FUNCTIONS = np.sqrt, np.exp, np.log, np.sin, np.cos, np.tanh

# Each ufunc that the language has, and the kinds of type for which the two agree. In these, the
# language counts a missing side as 0 already.
_UNIONS: dict[np.ufunc, tuple[str, str]] = {
    np.add: ("{} + {}", "ifc"),
    np.subtract: ("{} - {}", "ifc"),
    np.minimum: ("min({}, {})", "bif"),
    np.maximum: ("max({}, {})", "bif"),
    np.equal: ("{} == {}", "bifc"),
    np.not_equal: ("{} != {}", "bifc"),
    np.logical_or: ("{} || {}", "bifc"),
    np.logical_and: ("{} && {}", "bifc"),
    np.logical_xor: ("!{} != !{}", "bifc"),
    np.logical_not: ("!{}", "bifc"),
    **{ufunc: (f"{{}} {sign} {{}}", "bif") for ufunc, sign in _COMPARISONS.items()},
}
_SPELLINGS: dict[np.ufunc, tuple[str, str]] = {
    **_UNIONS,
    np.multiply: ("{} .* {}", "bifc"),
    np.divide: ("{} / {}", "fc"),
    np.power: ("pow({}, {})", "f"),
    np.square: ("{0} .* {0}", "ifc"),
    np.negative: ("-{}", "ifc"),
    np.absolute: ("abs({})", "ifc"),
    np.conjugate: ("conj({})", "fc"),
    np.arctan: ("atan({})", "f"),
    **{ufunc: (ufunc.__name__ + "({})", "f") for ufunc in _REAL_FUNCTIONS},
    **{ufunc: (ufunc.__name__ + "({})", "fc") for ufunc in _FUNCTIONS},
}
_OF_TRUTHS: dict[np.ufunc, np.ufunc] = {
    np.add: np.maximum,
    np.bitwise_or: np.maximum,
    np.bitwise_and: np.multiply,
    np.bitwise_xor: np.logical_xor,
    np.invert: np.logical_not,
}
_NAMES = "abcdefgh"


def _keeps_zeros(ufunc: np.ufunc, operands: Sequence[Operand]) -> bool:
    """Return whether the result is known to be 0 where the sparse operands have no entry."""
    if any(each.shape and not each.is_sparse for each in operands):
        return False
    # SciPy raises entries alone to a power, even a negative one.
    if ufunc is np.power and not operands[1].shape:
        return bool(operands[1].value.item() != 0)
    with np.errstate(all="ignore"):
        background = ufunc(*[each.dtype.type() if each.shape else each.given for each in operands])
    return ufunc.nout == 1 and bool(background == 0)


def _arguments(operands: Sequence[Operand], element: DType) -> dict[str, Value]:
    """Return them such that the language computes in `element`."""
    values = [
        each.value if each.shape else make_number(each.value.item(), element) for each in operands
    ]
    if all(each.shape and each.layout.type.dtype != element for each in operands):
        values[0] = operands[0].as_type(element)
    return dict(zip(_NAMES, values, strict=False))


def _expression(
    ufunc: np.ufunc, operands: Sequence[Operand], terms: Sequence[str], dtype: DType
) -> tuple[str, bool]:
    """Return the right side, and whether the result is sparse."""
    spelling, sparse = _SPELLINGS[ufunc][0], [each.is_sparse for each in operands]
    plain = spelling.format(*terms)
    if not any(sparse) or ufunc is np.multiply or (ufunc is np.divide and not sparse[1]):
        return plain, any(sparse)
    if _keeps_zeros(ufunc, operands):
        if sum(sparse) > 1 or (len(operands) == 1 and dtype != BOOL):
            return plain, True
        entries = terms[sparse.index(True)]
        if dtype == BOOL:
            return f"select({entries} @(second) 1, {plain})", True
        return f"{entries} @(second) ({plain})", True
    if ufunc in _UNIONS:
        has_dense = any(each.shape and not each.is_sparse for each in operands)
        return plain, not has_dense and ufunc not in (np.add, np.subtract)
    pairs = zip(terms, sparse, strict=True)
    return spelling.format(*[f"full({term}, 0)" if lacks else term for term, lacks in pairs]), False


def _densify(operand: Operand) -> Any:
    if not operand.shape:
        return operand.given
    stored = Stored(operand.value)
    array = stored.to_numpy() if operand.is_sparse else np.asarray(stored)
    return array.astype(operand.dtype, copy=False)


def _by_numpy(
    ufunc: np.ufunc, operands: Sequence[Operand], terms: Sequence[str], shape: tuple[int, ...]
) -> Any:
    """Apply any ufunc: to the entries' values if it keeps zeros, and else to dense arrays."""
    # One value that is stretched is a scalar to the language, and has an entry everywhere.
    is_stretched = any(each.shape != shape and set(each.shape) == {1} for each in operands)
    if is_stretched or not _keeps_zeros(ufunc, operands):
        results = ufunc(*map(_densify, operands))
        if ufunc.nout > 1:
            return tuple(finish_array(each, operands) for each in results)
        return finish_array(results, operands)
    arguments = dict(zip(_NAMES, [each.value for each in operands], strict=False))
    sparse = [term for term, each in zip(terms, operands, strict=True) if each.shape]
    inputs = []
    for term, each in zip(terms, operands, strict=True):
        if not each.shape:
            inputs.append(each.given)
            continue
        pattern = each.value
        if len(sparse) > 1:
            union = Type(each.layout.type.dtype, len(shape), sparse_format(shape, operands))
            expression = f"({' @|(pair) '.join(sparse)}) @(second) full({term}, 0)"
            pattern = assign(expression, arguments, union)
        inputs.append(pattern.arrays(False)[-1].astype(each.dtype, copy=False))
    return with_values(pattern, Operand.of(ufunc(*inputs)), operands)


def _type_of(operand: Operand) -> Any:
    """Python's own numbers take the other operand's type, as in NumPy."""
    return type(operand.given) if type(operand.given) in (int, float, complex) else operand.dtype


def apply(ufunc: np.ufunc, *given: Any) -> Any:
    """Return `ufunc(*given)`, where at least one is a Tensor."""
    operands = [Operand.of(each) for each in given]
    shape = broadcast([each.shape for each in operands])
    *inputs, dtype = ufunc.resolve_dtypes((*map(_type_of, operands), *[None] * ufunc.nout))
    if inputs[0] == BOOL:
        ufunc = _OF_TRUTHS.get(ufunc, ufunc)
    if ufunc is np.power and type(given[1]) is int and given[1] == 2 and dtype == operands[0].dtype:
        ufunc, operands = np.square, operands[:1]
    terms = [each.broadcast(name, shape) for each, name in zip(operands, _NAMES, strict=False)]
    if inputs[0].kind not in _SPELLINGS.get(ufunc, ("", ""))[1]:
        return _by_numpy(ufunc, operands, terms, shape)

    expression, is_sparse = _expression(ufunc, operands, terms, dtype)
    # A logical ufunc's operands count as truths, but must not be rounded to them.
    element = element_for(np.result_type(*inputs))
    if inputs[0] == BOOL:
        arguments = dict(zip(_NAMES, [each.value for each in operands], strict=False))
    else:
        arguments = _arguments(operands, element)
    format = sparse_format(shape, operands) if is_sparse else "Dense"
    result = Type(element_for(dtype), len(shape), format)
    return finish(assign(expression, arguments, result), dtype, operands)


def take_part(operand: Operand, name: str) -> Any:
    """Return `real` or `imag` of it."""
    dtype = operand.dtype.type().real.dtype
    result = operand.layout.type._replace(dtype=element_for(dtype))
    value = assign(f"{name}({operand.access('a')})", {"a": operand.value}, result)
    return own(value, dtype, [operand])
