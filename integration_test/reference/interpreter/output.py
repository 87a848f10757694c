"""The built-ins that print or write."""

from collections.abc import Sequence
from pathlib import Path

from . import files, tree
from .evaluator import Evaluator
from .fault import Fault
from .scalars import PARTS, Number, is_integer
from .values import Tensor

ABSENT_ARRAY = [-1]


def emit(evaluator: Evaluator, call: tree.Expression) -> list[str]:
    """Returns the lines that `call` prints."""
    match call:
        case tree.BuiltIn("print", [argument]) if tensor := whole_tensor(evaluator, argument):
            return dump(tensor)
        case tree.BuiltIn("print", arguments):
            return [" ".join(word(evaluator, argument) for argument in arguments)]
        case tree.BuiltIn("printElapsedTime", [start, end]):
            seconds = evaluator.scalar(end).value - evaluator.scalar(start).value
            return [f"ELAPSED_TIME = {seconds:f}"]
        case tree.BuiltIn("write", [source, tree.String(path)]):
            written = evaluator.tensor(source)
            files.write(Path(path), written.shape, written.exported)
            return []
    raise Fault("this call is not a statement that the reference knows")


def whole_tensor(evaluator: Evaluator, node: tree.Expression) -> Tensor | None:
    scope = evaluator.scope
    match node:
        case tree.Name(name) if scope.is_tensor(name):
            return scope.tensor(name)
        case tree.Access(name, subscripts) if all(map(scope.index, subscripts)):
            return scope.tensor(name)
    return None


def word(evaluator: Evaluator, node: tree.Expression) -> str:
    if isinstance(node, tree.String):
        return node.text
    scalar = evaluator.scalar(node)
    return spell(
        scalar.value, scalar.dtype, digits=6 if scalar.dtype in ("float", "cfloat") else 12
    )


def spell(value: Number, dtype: str, digits: int) -> str:
    if dtype in PARTS:
        return f"{value.real:.{digits}g}{value.imag:+.{digits}g}j"
    return str(value) if is_integer(dtype) else f"{value:.{digits}g}"


def dump(tensor: Tensor) -> list[str]:
    arrays: list[Sequence[object]] = []
    for level in [] if tensor.format.dense else tensor.levels:
        if level.crd is None:
            arrays += [[level.size], ABSENT_ARRAY]
        else:
            arrays += [ABSENT_ARRAY if level.pos is None else level.pos, level.crd]
    arrays.append([spell(value, tensor.dtype, digits=6) for value in tensor.entries.values()])
    return [line for array in arrays for line in ("data = ", "".join(f"{x}," for x in array))]
