"""One statement, whose declarations follow from its operands."""

import functools
import re
from typing import Any, NamedTuple

import numpy as np

from halley._code import CACHED, Kernel, infer_target, kernel_of, needs_wide
from halley._inputs import adopt
from halley._native import Error, Value
from halley._outputs import deliver, has_tensor, store
from halley._types import DType, Type, decode, make_number, parse_format

NAME = r"[A-Za-z_][A-Za-z_0-9]*"
ASSIGNMENT = re.compile(rf"({NAME})\s*(?:\[([^=]*?)\])?\s*(?:<[^=]*>)?\s*[-+]?=([^;]*);?\s*")


class Wishes(NamedTuple):
    """What the caller asks of the result."""

    format: str | None = None
    dtype: DType | None = None
    is_tensor: bool = False

    @staticmethod
    def format_for(format: str | None, out: object) -> str | None:
        """Return the format that `format=` and `out=` ask for together."""
        if out is None:
            return format
        if format is not None and parse_format(format) != "Dense":
            raise ValueError(f"out is for a dense result, not {format}")
        return "Dense"

    def applied_to(self, natural: Type) -> Type:
        """Return `natural`, changed as asked."""
        result = natural._replace(dtype=natural.dtype if self.dtype is None else self.dtype)
        if self.format is None:
            return result
        name = parse_format(self.format)
        if natural.rank == 0 and name != "Dense":
            raise ValueError(f"the result is a number, so it cannot be {name}")
        return result._replace(format=name)


def _target_type(text: str, types: dict[str, Type], wishes: Wishes) -> Type:
    target, subscripts, value = _split(text)
    if subscripts is None and value.strip() in types:
        return types[value.strip()]
    rank = 0 if subscripts is None else subscripts.count(",") + 1
    parameters = [each.declare(name) for name, each in types.items()]
    placeholder = Type(np.dtype(np.float64), rank, "Dense").declare(target)
    layout = decode(infer_target(parameters, placeholder, text))
    # SciPy's COO is sorted by its first dimension only.
    if layout.levels[:1] == ("CN",) and not wishes.is_tensor:
        return layout.type._replace(format="COO")
    return layout.type


def _split(text: str) -> tuple[str, str | None, str]:
    if not (match := ASSIGNMENT.fullmatch(text)):
        raise Error(
            f"expected one assignment, such as 'y[i] = A[i, j] * x[j]', not {text!r}; "
            "for more, use halley.loads"
        )
    return match[1], match[2], match[3]


def kernel_for(text: str, types: dict[str, Type], wishes: Wishes) -> Kernel:
    """Return a function of operands of these types, which returns what `text` assigns."""
    for name in types:
        if not re.fullmatch(NAME, name):
            raise TypeError(f"{name!r} cannot name an operand")
    parameters = [each.declare(name) for name, each in types.items()]
    target = _split(text)[0]
    if target not in types:
        declaration = wishes.applied_to(_target_type(text, types, wishes)).declare(target)
        return kernel_of(parameters, declaration + ";", text, f"return {target};")
    result = "_".join([*types, "result"])
    declaration = wishes.applied_to(types[target]).declare(result)
    return kernel_of(parameters, "", text, f"{declaration}; {result} = {target}; return {result};")


@functools.lru_cache(CACHED)
def _plan(
    text: str,
    names: tuple[str, ...],
    codes: tuple[int, ...],
    format: str | None,
    is_tensor: bool,
    copy: bool,
) -> tuple[Kernel, bool]:
    types = {name: decode(code).type for name, code in zip(names, codes, strict=True)}
    kernel = kernel_for(text, types, Wishes(format=format, is_tensor=is_tensor))
    return kernel, needs_wide(codes, copy=copy)


def _adopt_all(operands: list[Any], copy: bool) -> list[Value]:
    """As in NumPy, a Python float does not widen float32."""
    arguments = [adopt(operand, copy) for operand in operands]
    if float not in map(type, operands):
        return arguments
    pairs = list(zip(operands, arguments, strict=True))
    dtypes = {decode(value.code).type.dtype for given, value in pairs if type(given) is not float}
    single = np.dtype(np.float32)
    if single not in dtypes or np.dtype(np.float64) in dtypes:
        return arguments
    return [make_number(given, single) if type(given) is float else value for given, value in pairs]


class Statement:
    """A statement to call with its operands as keywords. See `halley.compile`."""

    def __init__(self, text: str) -> None:
        self.text = text.strip()
        _split(self.text)

    def __call__(
        self,
        /,
        *,
        out: Any = None,
        format: str | None = None,
        copy: bool = True,
        share: bool = False,
        **operands: Any,
    ) -> Any:
        """Return what the statement assigns. The options are those of `halley.einsum`."""
        given = list(operands.values())
        arguments = _adopt_all(given, copy)
        kernel, is_wide = self._choose(operands, arguments, Wishes.format_for(format, out), copy)
        result = deliver(kernel.run(arguments, is_wide)[0], given, arguments, share)
        return result if out is None else store(result, out)

    def explain(self, /, *, format: str | None = None, **operands: Any) -> str:
        """Return the loop order, temporaries and shared arrays chosen for these operands."""
        arguments = _adopt_all(list(operands.values()), True)
        kernel, is_wide = self._choose(operands, arguments, format, True)
        return kernel.explain(is_wide)

    def _choose(
        self, operands: dict[str, Any], arguments: list[Value], format: str | None, copy: bool
    ) -> tuple[Kernel, bool]:
        codes = tuple([argument.code for argument in arguments])
        return _plan(self.text, tuple(operands), codes, format, has_tensor(operands.values()), copy)

    def __repr__(self) -> str:
        """Give the call that makes it."""
        return f"halley.compile({self.text!r})"


def compile(statement: str, /) -> Statement:
    """Return a function that runs one assignment, such as "y[i] = A[i, j] * x[j]".

    Code is made on the first call with each mix of formats, types and index width.
    """
    if not isinstance(statement, str):
        raise TypeError(f"a statement is a str, not {type(statement).__name__}")
    return _statement_of(statement)


_statement_of = functools.lru_cache(CACHED)(Statement)


def eval(statement: str, /, **arguments: Any) -> Any:
    """Run one assignment on operands given as keywords, and return what it assigns.

    The same as `compile(statement)(**arguments)`.
    """
    return compile(statement)(**arguments)
