"""Assigns an expression to a subscripted tensor."""

from dataclasses import replace

from . import algebra, indices, tree
from .evaluator import Evaluator
from .exactness import guard_operands
from .fault import Fault
from .formats import Key, non_zeros
from .operations import operate
from .scalars import Number, identity, refuse_complex, require_holds
from .scatter import landings, scatter
from .scope import Scope
from .sizes import accesses, index_sizes
from .table import Sizes, Table, constant
from .values import known_size


def compute(evaluator: Evaluator, target: tree.Access, statement: tree.Assignment) -> None:
    scope, mask = evaluator.scope, statement.mask
    left_side = indices.used(scope, target)
    if mask and (not left_side or statement.update in ("*", "/")):
        raise Fault("a single entry, *= and /= take no mask")
    refuse_complex(statement.update or "second", scope.tensor(target.name).dtype)
    if not left_side:
        set_entry(evaluator, target, statement)
        return
    sizes = settle_sizes(scope, target, statement)
    if mask and scope.tensor(mask.name).shape != scope.tensor(target.name).shape:
        raise Fault(f"the mask {mask.name} does not have the sizes of {target.name}")
    store = send if indices.computed(scope, target) else replace_slice
    table = evaluator.table(statement.value, left_side, sizes)
    require_holds(scope.tensor(target.name).dtype, table.dtype)
    store(replace(evaluator, sizes=sizes), target, statement, table)


def spelled_out(target: tree.Expression, statement: tree.Assignment) -> tree.Operation:
    """The right side that `+=` and its kin stand for."""
    op, operands = statement.update, [target, statement.value]
    if op in ("*", "/"):
        return tree.Meet(op, operands)
    return tree.Union(op, operands, keeps_lone_side=op in ("min", "max"))


def updated(target: tree.Expression, statement: tree.Assignment) -> tree.Expression:
    return spelled_out(target, statement) if statement.update else statement.value


def set_entry(evaluator: Evaluator, target: tree.Access, statement: tree.Assignment) -> None:
    tensor, key = evaluator.scope.tensor(target.name), evaluator.fixed_key(target)
    is_alone = statement.update in ("min", "max") and key not in tensor.entries
    value = evaluator.scalar(statement.value if is_alone else updated(target, statement)).value
    tensor.store(tensor.shape, tensor.entries | {key: value})


def settle_sizes(scope: Scope, target: tree.Access, statement: tree.Assignment) -> Sizes:
    """Returns the size of each index, and gives the target those that it lacks."""
    operands = [statement.value, *indices.computed(scope, target)]
    if statement.mask:
        operands.append(tree.Access(statement.mask.name, target.subscripts))
    for access in (access for operand in operands for access in accesses(scope, operand)):
        for label in scope.tensor(access.name).labels:
            known_size(label)
    tensor, sizes = scope.tensor(target.name), index_sizes(scope, target, *operands)
    dimensions = zip(map(scope.index, target.subscripts), tensor.labels, strict=True)
    tensor.settle([sizes[i] if i in sizes else known_size(label) for i, label in dimensions])
    return sizes


def send(
    evaluator: Evaluator, target: tree.Access, statement: tree.Assignment, table: Table
) -> None:
    tensor = evaluator.scope.tensor(target.name)
    landed = landings(table, evaluator.places(target), tensor.shape)
    if mask := statement.mask:
        inside = evaluator.scope.tensor(mask.name).exported
        landed = {key: sent for key, sent in landed.items() if (key in inside) != mask.complemented}
    scatter(tensor, statement.update, landed, table.dtype, evaluator.exact)


def replace_slice(
    evaluator: Evaluator, target: tree.Access, statement: tree.Assignment, table: Table
) -> None:
    """With no fixed subscript, the slice is the whole tensor."""
    tensor, names = evaluator.scope.tensor(target.name), evaluator.scope.indices(target)
    if len(set(names)) < len(names) < len(target.subscripts):
        raise Fault("an index cannot repeat beside a fixed subscript")
    subscripts = evaluator.plain_subscripts(target)

    def is_replaced(key: Key) -> bool:
        is_whole = len(names) == len(key) and not statement.update
        return is_whole or key == subscripts.key(subscripts.point(key))

    table = new_contents(evaluator, target, statement, table)
    points = table.points({index: evaluator.sizes[index] for index in names})
    entries = {subscripts.key(point): table.value(point) for point in points}
    kept = {key: value for key, value in (tensor.stored or {}).items() if not is_replaced(key)}
    tensor.store(tensor.shape, kept | (non_zeros(entries) if table.drops_zeros else entries))
    if not table.rule and not statement.update and (filler := fill(statement.value, tensor.dtype)):
        missing = [key for key in tensor.entries if is_replaced(key) and key not in entries]
        tensor.store(tensor.shape, tensor.entries | dict.fromkeys(missing, filler))


def new_contents(
    evaluator: Evaluator, target: tree.Access, statement: tree.Assignment, table: Table
) -> Table:
    if statement.mask:
        table = algebra.select(table, passing(evaluator, statement.mask, target))
    if not statement.update:
        return table
    operands = [evaluator.access(target), table]
    if evaluator.exact:
        operands = guard_operands(statement.update, operands)
    return operate(evaluator.scope, spelled_out(target, statement), operands, set())


def passing(evaluator: Evaluator, mask: tree.Mask, target: tree.Access) -> Table:
    """Not 0 where `mask` lets an entry through."""
    inside = evaluator.access(tree.Access(mask.name, target.subscripts))
    if not inside.rule:
        inside = algebra.apply(lambda value: 1, inside, "whole")
    return algebra.test("==", inside, constant(0, "whole")) if mask.complemented else inside


def fill(outermost: tree.Expression, dtype: str) -> Number:
    """What a dense level holds where the right side has no entry."""
    match outermost:
        case tree.Product(add="min" | "max" as add):
            return identity(add, dtype)
        case tree.Reduction(add):
            return identity(add, dtype)
    return 0
