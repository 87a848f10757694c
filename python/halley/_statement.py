"""One statement, whose declarations follow from its operands."""

import functools
import numbers
import operator
import re
import sys
import warnings
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from halley._assignment import NAME, parse_assignment
from halley._code import CACHED, Call, Kernel, infer_target, kernel_of, needs_wide
from halley._devices import any_on_gpu
from halley._inputs import adopt
from halley._native import Error, Value
from halley._outputs import deliver, has_tensor, is_hypersparse, store
from halley._types import LONG, DType, Type, decode, make_number, parse_format, parse_seed

_SINGLE: dict[type, DType] = {float: np.dtype(np.float32), complex: np.dtype(np.complex64)}


class Wishes(NamedTuple):
    """What the caller asks of the result."""

    format: str | None = None
    dtype: DType | None = None
    is_tensor: bool = False
    # An operand has a dimension that is far too long to store densely.
    is_hypersparse: bool = False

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


class _Scope:
    """What is declared before a statement: its operands, and a label for each sized index."""

    def __init__(self, types: dict[str, Type], indices: Sequence[str]) -> None:
        for name in [*types, *indices]:
            if not isinstance(name, str) or not re.fullmatch(NAME, name):
                raise TypeError(f"{name!r} cannot name an operand or an index")
        self.indices = indices
        self.parameters = [each.declare(name) for name, each in types.items()]
        self.parameters += [f"long {index}__size" for index in indices]
        self.labels = "".join(f"IndexLabel [{index}] = [{index}__size]; " for index in indices)

    def declare(self, chosen: Type, text: str) -> str:
        """Return the labels, and the declaration of a target that was not passed."""
        target, subscripts, _ = parse_assignment(text)
        bare = [each.strip("() ") for each in subscripts]
        if not all(re.fullmatch(NAME, each) for each in bare):
            raise Error(f"a slice or a scatter keeps the rest of '{target}', so pass {target}= too")
        sizes = [each if each in self.indices else "?" for each in bare]
        return self.labels + chosen.declare(target, sizes)


def _target_type(text: str, types: dict[str, Type], wishes: Wishes, scope: _Scope) -> Type:
    _, subscripts, value = parse_assignment(text)
    if not subscripts and value in types:
        return types[value]
    if re.match(r"find\s*\(", value):
        return Type(LONG, 1, "Dense")
    rank = len(subscripts)
    # These give the rank of their last argument.
    if call := re.match(rf"(?:solve|cholesky)\s*\((?:.*,)?\s*({NAME})\s*\)", value):
        rank = types[call[1]].rank if call[1] in types else rank

    def infer(placeholder: type) -> int:
        declaration = scope.declare(Type(np.dtype(placeholder), rank, "Dense"), text)
        return infer_target(scope.parameters, declaration, text)

    try:
        layout = decode(infer(float))
    except Error:
        # A real target refuses a complex value. Any other error comes again.
        layout = decode(infer(complex))
    # SciPy's COO is sorted by its first dimension only.
    if (layout.levels[:1] == ("CN",) and not wishes.is_tensor) or (
        wishes.is_hypersparse and layout.type.format == "CSR"
    ):
        return layout.type._replace(format="COO")
    return layout.type


def kernel_for(
    text: str, types: dict[str, Type], wishes: Wishes, indices: Sequence[str] = ()
) -> Kernel:
    """Return a function that returns what `text` assigns.

    It takes operands of these types, and then a size for each of `indices`.
    """
    scope = _Scope(types, indices)
    target = parse_assignment(text).target
    if target not in types:
        declaration = scope.declare(
            wishes.applied_to(_target_type(text, types, wishes, scope)), text
        )
        return kernel_of(scope.parameters, declaration + ";", text, f"return {target};")
    result = "_".join([*types, *indices, "result"])
    declaration = wishes.applied_to(types[target]).declare(result)
    epilogue = f"{declaration}; {result} = {target}; return {result};"
    return kernel_of(scope.parameters, scope.labels, text, epilogue)


@functools.lru_cache(CACHED)
def _plan(
    text: str,
    names: tuple[str, ...],
    indices: tuple[str, ...],
    codes: tuple[int, ...],
    format: str | None,
    is_tensor: bool,
    is_hypersparse: bool,
    copy: bool,
) -> tuple[Kernel, bool]:
    types = {name: decode(code).type for name, code in zip(names, codes, strict=True)}
    try:
        kernel = kernel_for(text, types, Wishes(format, None, is_tensor, is_hypersparse), indices)
    except Error as error:
        if re.search("has no size|is not known yet", str(error)):
            hint = 'from Python, pass the target, or give an index its size as in sizes={"i": 3}'
            raise Error(f"{str(error).rstrip()}\nnote: {hint}") from None
        raise
    return kernel, needs_wide(codes, copy=copy)


def _adopt_all(operands: list[Any], copy: bool) -> list[Value]:
    """As in NumPy, a Python float or complex does not widen single precision."""
    arguments = [adopt(operand, copy) for operand in operands]
    if _SINGLE.keys().isdisjoint(map(type, operands)):
        return arguments
    pairs = list(zip(operands, arguments, strict=True))
    dtypes = {decode(value.code).type.dtype for given, value in pairs if type(given) not in _SINGLE}
    inexact = {dtype for dtype in dtypes if dtype.kind in "fc"}
    if not inexact or not inexact <= set(_SINGLE.values()):
        return arguments
    return [
        make_number(given, _SINGLE[type(given)]) if type(given) in _SINGLE else value
        for given, value in pairs
    ]


def _take_sizes(operands: dict[str, Any]) -> dict[str, Value]:
    """Remove `sizes=`, unless it is an operand of that name."""
    if "sizes" not in operands or not isinstance(operands["sizes"], Mapping | None):
        return {}
    sizes = operands.pop("sizes") or {}
    return {index: make_number(operator.index(size), LONG) for index, size in sizes.items()}


class Statement:
    """A statement to call with its operands as keywords. See `halley.compile`."""

    def __init__(self, text: str) -> None:
        self.text = text.strip()
        parse_assignment(self.text)
        self._names = frozenset(re.findall(NAME, re.sub("#.*", "", self.text)))

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle it as its text."""
        return Statement, (self.text,)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Read the first release's pickles."""
        vars(self).update(vars(Statement(state["text"])))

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
        """Return what the statement assigns.

        `sizes={"k": 3}` sizes an index that no operand does, and `seed=` fixes `random()`. Both
        are operands if the statement uses the name. The other options are `halley.einsum`'s.
        """
        sizes, seed = self._take_options(operands)
        given = list(operands.values())
        arguments = _adopt_all(given, copy)
        format = Wishes.format_for(format, out)
        kernel, is_wide = self._choose(operands, sizes, arguments, format, copy)
        made = kernel.run([*arguments, *sizes.values()], is_wide, seed)[0]
        result = deliver(made, given, arguments, share)
        return result if out is None else store(result, out)

    def explain(self, /, *, format: str | None = None, **operands: Any) -> str:
        """Return the loop order, temporaries and shared arrays chosen for these operands."""
        sizes, _ = self._take_options(operands)
        arguments = _adopt_all(list(operands.values()), True)
        kernel, is_wide = self._choose(operands, sizes, arguments, format, True)
        return kernel.explain(is_wide, any_on_gpu(arguments))

    def _prepare(self, /, *, format: str | None = None, **operands: Any) -> Call:
        sizes, seed = self._take_options(operands)
        arguments = _adopt_all(list(operands.values()), True)
        kernel, is_wide = self._choose(operands, sizes, arguments, format, True)
        arguments += sizes.values()
        return Call(
            kernel, arguments, is_wide, seed, arguments, {k: at for at, k in enumerate(operands)}
        )

    def _take_options(self, keywords: dict[str, Any]) -> tuple[dict[str, Value], int]:
        """Remove the sizes and the seed, so that operands are left."""
        if keywords.keys() <= self._names and "sizes" not in keywords:
            return {}, 0
        sizes, seed = _take_sizes(keywords), 0
        if "seed" not in self._names and isinstance(keywords.get("seed"), numbers.Integral | None):
            seed = parse_seed(keywords.pop("seed", 0))
        for name in sorted((keywords.keys() | sizes.keys()) - self._names, key=str):
            level = 4 if sys._getframe(2).f_code is eval.__code__ else 3
            warnings.warn(f"{self.text!r} does not use {name!r}", stacklevel=level)
        return sizes, seed

    def _choose(
        self,
        operands: dict[str, Any],
        sizes: dict[str, Value],
        arguments: list[Value],
        format: str | None,
        copy: bool,
    ) -> tuple[Kernel, bool]:
        codes = tuple([argument.code for argument in arguments])
        kind = has_tensor(operands.values()), is_hypersparse(arguments)
        return _plan(self.text, tuple(operands), tuple(sizes), codes, format, *kind, copy)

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
