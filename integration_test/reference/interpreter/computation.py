"""Assigns an expression to a subscripted tensor."""

from . import algebra, indices, tree
from .evaluator import Evaluator
from .exactness import guard_operands
from .fault import Fault
from .formats import Entries, non_zeros
from .scalars import Number, identity
from .scope import Scope
from .table import Sizes, Table, constant, key_of
from .values import Tensor, known_size


def compute(evaluator: Evaluator, target: tree.Access, statement: tree.Assignment) -> None:
    names = evaluator.scope.indices(target)
    if not names:
        set_entry(evaluator, target, evaluator.scalar(updated(target, statement)).value)
    elif len(names) == len(target.subscripts):
        replace_entries(evaluator, target, statement)
    else:
        raise Fault("a slice cannot be assigned")


def updated(target: tree.Expression, statement: tree.Assignment) -> tree.Expression:
    """The right side, with `+=` or `-=` spelled out."""
    if not statement.update:
        return statement.value
    return tree.Union(statement.update, [target, statement.value])


def set_entry(evaluator: Evaluator, target: tree.Access, value: Number) -> None:
    tensor = evaluator.scope.tensor(target.name)
    tensor.store(tensor.shape, tensor.entries | {evaluator.fixed_key(target): value})


def replace_entries(evaluator: Evaluator, target: tree.Access, statement: tree.Assignment) -> None:
    tensor, names = evaluator.scope.tensor(target.name), evaluator.scope.indices(target)
    sizes = statement_sizes(evaluator.scope, target, statement)
    shape = [sizes[index] for index in names]
    tensor.settle(shape)
    table = right_side(evaluator, target, statement, sizes)
    points = table.points({index: sizes[index] for index in names})
    entries = {key_of(point, names): table.value(point) for point in points}
    if table.rule:
        entries = non_zeros(entries)
    if statement.update:
        entries |= off_diagonal(tensor, names)
    is_plain = not table.rule and not statement.update
    tensor.store(shape, entries, fill(statement.value, tensor.dtype) if is_plain else 0)


def statement_sizes(scope: Scope, target: tree.Access, statement: tree.Assignment) -> Sizes:
    operands = list(indices.accesses(statement.value))
    if statement.mask:
        operands.append(tree.Access(statement.mask.name, target.subscripts))
    for operand in operands:
        for label in scope.tensor(operand.name).labels:
            known_size(label)
    sizes = indices.index_sizes(scope, [target, *operands])
    labels = zip(scope.indices(target), scope.tensor(target.name).labels, strict=True)
    return sizes | {index: known_size(label) for index, label in labels if index not in sizes}


def right_side(
    evaluator: Evaluator, target: tree.Access, statement: tree.Assignment, sizes: Sizes
) -> Table:
    table = evaluator.table(statement.value, set(evaluator.scope.indices(target)), sizes)
    if statement.mask:
        table = algebra.select(table, passing(evaluator, statement.mask, target))
    if not statement.update:
        return table
    terms = [evaluator.access(target), table]
    old, change = guard_operands(statement.update, terms) if evaluator.exact else terms
    return algebra.union(statement.update, old, change)


def passing(evaluator: Evaluator, mask: tree.Mask, target: tree.Access) -> Table:
    """Not 0 where `mask` lets an entry through."""
    inside = evaluator.access(tree.Access(mask.name, target.subscripts))
    if not inside.rule:
        inside = algebra.apply(lambda value: 1, inside, "whole")
    return algebra.test("==", inside, constant(0, "whole")) if mask.complemented else inside


def off_diagonal(tensor: Tensor, names: list[str]) -> Entries:
    """The entries that subscripts with a repeated name do not reach."""
    return {
        key: value
        for key, value in tensor.entries.items()
        if len(set(zip(names, key, strict=True))) > len(set(names))
    }


def fill(outermost: tree.Expression, dtype: str) -> Number:
    """What a dense level holds where the right side has no entry."""
    match outermost:
        case tree.Product(add="min" | "max" as add):
            return identity(add, dtype)
        case tree.Reduction(add):
            return identity(add, dtype)
    return 0
