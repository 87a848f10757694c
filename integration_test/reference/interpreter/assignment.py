"""Carries out an assignment, by what stands on its right."""

import os
from collections.abc import Callable, Sequence
from operator import ge, gt, le, lt
from pathlib import Path
from typing import TypeVar

from . import files, tree
from .computation import compute, updated
from .evaluator import Evaluator
from .factorisations import FACTORISATIONS, factorise
from .fault import Fault
from .formats import Entries, non_zeros
from .packing import Array, pack, unpack
from .scalars import is_integer, require_holds
from .scope import Scope
from .values import Tensor, Value

Target = tree.Name | tree.Access
Result = TypeVar("Result")

# By the second argument of `read`.
TRIANGLES: dict[int, Callable[[int, int], bool]] = {2: gt, 3: ge, 4: lt, 5: le}


def assign(evaluator: Evaluator, statement: tree.Assignment, inputs: Sequence[Path]) -> None:
    target, scope = statement.targets[0], evaluator.scope
    is_plain = not statement.mask and not statement.update
    match statement.value:
        case tree.BuiltIn("read" | "read_table" as name, arguments) if is_plain:
            (read if name == "read" else read_table)(whole(scope, target), arguments, inputs)
        case tree.Literal() if is_plain:
            tensor = whole(scope, target)
            tensor.store(*literal(evaluator, statement.value, tensor.dtype))
        case tree.BuiltIn("pack", arguments) if is_plain:
            store_packed(whole(scope, target), list(map(evaluator.tensor, arguments)))
        case tree.BuiltIn("unpack", [source]) if is_plain:
            store_unpacked(scope, statement.targets, evaluator.tensor(source))
        case tree.BuiltIn("find", [condition]) if is_plain:
            store_found(whole(scope, target), evaluator.find(condition))
        case tree.BuiltIn(name, arguments) if is_plain and name in FACTORISATIONS:
            tensors = list(map(evaluator.tensor, arguments))
            store_factors(scope, statement.targets, factorise(name, tensors))
        case tree.Call() as call if is_plain:
            for receiver, result in paired(statement.targets, evaluator.results(call)):
                store_result(evaluator, receiver, result)
        case _ if isinstance(target, tree.Access):
            compute(evaluator, target, statement)
        case _:
            scope.put(target.name, evaluator.value(updated(target, statement)))


def whole(scope: Scope, target: Target) -> Tensor:
    if isinstance(target, tree.Access) and not all(map(scope.index, target.subscripts)):
        raise Fault(f"this right side takes the whole of {target.name}")
    return scope.tensor(target.name)


def paired(targets: list[Target], results: list[Result]) -> list[tuple[Target, Result]]:
    if len(targets) != len(results):
        raise Fault(f"{len(results)} results for {len(targets)} targets")
    return list(zip(targets, results, strict=True))


def store_result(evaluator: Evaluator, target: Target, result: Value) -> None:
    if isinstance(result, Tensor):
        require_holds(whole(evaluator.scope, target).dtype, result.dtype)
        whole(evaluator.scope, target).store(result.shape, result.exported)
    elif isinstance(target, tree.Access):
        compute(evaluator, target, tree.Assignment([target], tree.Constant(result.value)))
    else:
        evaluator.scope.put(target.name, result)


def store_factors(
    scope: Scope, targets: list[Target], factors: list[tuple[list[int], Entries]]
) -> None:
    for target, factor in paired(targets, factors):
        whole(scope, target).store(*factor)


def store_packed(target: Tensor, vectors: list[Tensor]) -> None:
    require_holds(target.dtype, vectors[0].dtype)
    values, *arrays = (list(vector.entries.values()) for vector in vectors)
    target.store(target.shape, pack(target, values, iter(arrays)))


def store_unpacked(scope: Scope, vectors: list[Target], source: Tensor) -> None:
    require_holds(whole(scope, vectors[0]).dtype, source.dtype)
    for vector, array in paired(vectors, unpack(source)):
        store_array(whole(scope, vector), array)


def store_array(vector: Tensor, array: Array) -> None:
    if not vector.format.dense:
        raise Fault("unpack fills dense vectors")
    vector.store([len(array)], {(position,): value for position, value in enumerate(array)})


def store_found(vector: Tensor, coordinates: list[int]) -> None:
    if not (vector.format.dense and is_integer(vector.dtype)):
        raise Fault("find fills a dense integer vector")
    store_array(vector, coordinates)


def literal(evaluator: Evaluator, node: tree.Expression, dtype: str) -> tuple[list[int], Entries]:
    if not isinstance(node, tree.Literal):
        scalar = evaluator.scalar(node)
        require_holds(dtype, scalar.dtype)
        return [], non_zeros({(): scalar.value})
    rows = [literal(evaluator, item, dtype) for item in node.items]
    row_shape = rows[0][0] if rows else []
    if any(shape != row_shape for shape, _ in rows):
        raise Fault("a literal's rows differ in length")
    entries = {(n, *key): value for n, (_, row) in enumerate(rows) for key, value in row.items()}
    return [len(rows), *row_shape], entries


def read(target: Tensor, arguments: list[tree.Expression], inputs: Sequence[Path]) -> None:
    shape, entries = files.read(named_file(arguments, inputs), target)
    match arguments:
        case [_, tree.Constant(int(part))] if part in TRIANGLES:
            entries = {key: value for key, value in entries.items() if TRIANGLES[part](*key)}
    target.store(shape, entries)


def read_table(target: Tensor, arguments: list[tree.Expression], inputs: Sequence[Path]) -> None:
    target.store(*files.read_table(named_file(arguments, inputs), target))


def named_file(arguments: list[tree.Expression], inputs: Sequence[Path]) -> Path:
    match arguments:
        case []:
            return inputs[0] if inputs else Path(os.getenv("SPARSE_FILE_NAME", ""))
        case [tree.Constant(int(n)), *_]:
            return inputs[n] if n < len(inputs) else Path(os.getenv(f"SPARSE_FILE_NAME{n}", ""))
        case [tree.String(path), *_]:
            return Path(path)
    raise Fault("read takes a path or an input's number")
