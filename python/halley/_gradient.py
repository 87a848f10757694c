"""Gradients of calls, by the language's `grad`.

A result's *cotangent* is the gradient of some final number by it. The gradients by the operands
are then those of `SUM(result .* cotangent)`. That runs the function again, less whatever the
gradients do not need, so nothing but the operands is kept in between.
"""

import functools
import io
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from halley._code import CACHED, Call, Kernel, Program, convert, needs_wide
from halley._einsum import einsum, prepare_einsum
from halley._inputs import adopt
from halley._module import Function
from halley._native import Error, Value
from halley._outputs import deliver
from halley._statement import Statement, compile, eval
from halley._types import Type, access, decode, indices


def is_real(value: Value) -> bool:
    """Return whether there is a gradient by it."""
    return decode(value.code).type.dtype.kind == "f"


def _declare(kind: Type, name: str) -> str:
    return kind.declare(name) + (";" if kind.rank else " = 0;")


@functools.lru_cache(CACHED)
def _backward(
    forward: Kernel,
    codes: tuple[int, ...],
    wanted: tuple[int, ...],
    cotangents: tuple[tuple[int, int], ...],
) -> Kernel:
    """Return a function from the arguments and the cotangents to the gradients."""
    name, text = forward.source
    # No name in the program starts like this.
    own = "vjp_"
    while own in text:
        own += "_"
    types = {f"{own}a{at}": decode(code).type for at, code in enumerate(codes)}
    inputs = ", ".join(types)
    types |= {f"{own}c{at}": decode(code).type for at, code in cotangents}
    parameters = ", ".join(kind.declare(each) for each, kind in types.items())
    results = {f"{own}r{at}": decode(code).type for at, code in enumerate(forward.results)}
    gradients = {f"{own}d{at}": types[f"{own}a{at}"] for at in wanted}

    def weighed(at: int) -> str:
        own_indices = [f"r{at}{each}" for each in indices(results[f"{own}r{at}"].rank)]
        product = " .* ".join(access(f"{own}{letter}{at}", own_indices) for letter in "rc")
        return f"SUM({product})" if own_indices else product

    by = ", ".join(f"{own}a{at}" for at in wanted)
    text += f"""
def {own}loss({parameters}) {{ {" ".join(map(_declare, results.values(), results))}
{", ".join(results)} = {forward.name}({inputs});
return {" + ".join(weighed(at) for at, _ in cotangents)}; }}
def {own}run({parameters}) {{ {" ".join(map(_declare, gradients.values(), gradients))} var loss = 0;
loss, {", ".join(gradients)} = grad({own}loss({", ".join(types)}), {by});
return {", ".join(gradients)}; }}"""
    return Program(name, text, warns=False).kernels[f"{own}run"]


def pull_back(call: Call, wanted: Sequence[int], cotangents: Mapping[int, Value]) -> list[Value]:
    """Return the gradient by each wanted argument, given some results' cotangents."""
    if any(decode(call.kernel.results[at]).type.dtype.kind == "c" for at in cotangents):
        raise Error("no gradient goes through a complex value")
    arguments = [*call.originals, *cotangents.values()]
    codes = [value.code for value in arguments]
    count = len(call.originals)
    given = tuple(zip(cotangents, codes[count:], strict=True))
    kernel = _backward(call.kernel, tuple(codes[:count]), tuple(wanted), given)
    # What the function prints, it has printed already.
    return kernel.run(arguments, call.is_wide or needs_wide(codes), call.seed, (), io.StringIO())


def _preparer(function: Any, positional: list[Any]) -> Callable[..., Call]:
    """Take from `positional` what names the function."""
    if function is einsum or function is eval:
        function = positional.pop(0)
    if isinstance(function, str):
        if "=" not in function:
            return functools.partial(prepare_einsum, function)
        function = compile(function)
    if not isinstance(function, Statement | Function):
        raise TypeError(f"expected a statement, einsum's subscripts or a def, not {function!r}")
    return function._prepare


def vjp(function: Any, /, *positional: Any, **keywords: Any) -> tuple[Any, Callable[..., Any]]:
    """Return a call's result, and a function from its cotangent to the gradients by the operands.

    Those come as a tuple or, if any operand was a keyword, as a dict. One that is not real gets
    None. Several results take a cotangent each, or None. Leave the operands unchanged meanwhile.

    Args:
        function: A statement, compiled or not; einsum's subscripts; or a function of a program.
        *positional: Its operands.
        **keywords: Its operands, and `format=`, `sizes=` or `seed=` where it takes them.
    """
    listed = list(positional)
    call = _preparer(function, listed)(*listed, **keywords)
    operands = [listed[key] if isinstance(key, int) else keywords[key] for key in call.places]
    borrowed = [call.originals[at] for at in call.places.values()]
    values = call.run()
    shapes = [value.shape for value in values]
    results = tuple(deliver(value, operands, borrowed, False) for value in values)
    wanted = [at for at in call.places.values() if is_real(call.originals[at])]

    def gradients(*cotangents: Any) -> Any:
        if len(shapes) > 1 and len(cotangents) == 1:
            cotangents = tuple(cotangents[0])
        if len(cotangents) != len(shapes) or all(each is None for each in cotangents):
            raise TypeError(f"expected a cotangent for each of the {len(shapes)} results")
        given = {at: each for at, each in enumerate(cotangents) if each is not None}
        adopted = {at: adopt(each, True) for at, each in given.items()}
        for at, value in adopted.items():
            if value.shape != shapes[at]:
                raise Error(f"a cotangent has shape {value.shape}, but its result {shapes[at]}")
            if not is_real(value):
                real = decode(value.code).type._replace(dtype=np.dtype(float))
                adopted[at] = convert(value, real)
        made = dict(zip(wanted, pull_back(call, wanted, adopted) if wanted else [], strict=True))
        lenders = [*operands, *given.values()], [*borrowed, *adopted.values()]
        found = {
            key: deliver(made[at], *lenders, False) if at in made else None
            for key, at in call.places.items()
        }
        return tuple(found.values()) if len(found) == len(listed) else found

    return results[0] if len(results) == 1 else results, gradients
