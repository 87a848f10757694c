"""Each kind of operation in the tree, as the algebra of its operands' tables."""

from dataclasses import replace

from . import algebra, tree
from .fault import Fault
from .indices import used
from .scalars import UNARY, is_integer, refuse_complex, result_dtype
from .scope import Scope
from .table import Table


def operate(scope: Scope, node: tree.Operation, operands: list[Table], needed: set[str]) -> Table:
    table = dispatch(scope, node, operands, needed)
    return replace(table, unlimited=is_unlimited(node, operands))


def is_unlimited(node: tree.Operation, operands: list[Table]) -> bool:
    unlimited = [operand.drops_zeros for operand in operands]
    if isinstance(node, tree.Union):
        return any(unlimited)
    return any(unlimited[1:]) if node.op == "where" else node.op != "select" and all(unlimited)


def dispatch(scope: Scope, node: tree.Operation, operands: list[Table], needed: set[str]) -> Table:
    match node, operands:
        case tree.Product(), [a, b]:
            return product(node, a, b, needed)
        case tree.Meet("div"), _ if not all(is_integer(operand.dtype) for operand in operands):
            raise Fault("div takes integers")
        case tree.Meet(op), [a, b]:
            return algebra.meet(op, a, b)
        case tree.Union(op), [a, b]:
            return algebra.union(op, a, b, node.keeps_lone_side)
        case tree.Test(op), [a, b]:
            return algebra.test(op, a, b)
        case tree.Reduction(), [a]:
            return reduction(scope, node, a, needed)
    return function(node.op, operands)


def product(node: tree.Product, a: Table, b: Table, needed: set[str]) -> Table:
    over = [index for index in a.sizes if index in b.sizes and index not in needed]
    products = algebra.meet(node.op, a, b)
    refuse_complex(node.add, products.dtype)
    return algebra.reduce(node.add, products, over) if over else products


def function(name: str, operands: list[Table]) -> Table:
    match name, operands:
        case "select", [a, condition]:
            return algebra.select(a, condition)
        case "where", [condition, a, b]:
            return algebra.where(condition, a, b)
        case "has", [a]:
            return algebra.has(a)
        case "full", [a, default] if not default.sizes:
            return algebra.union("first", a, default, keeps_lone_side=True)
        case _, [a] if name in UNARY:
            return algebra.apply(UNARY[name], a, result_dtype(name, a.dtype))
    raise Fault(f"wrong arguments for '{name}'")


def reduction(scope: Scope, node: tree.Reduction, a: Table, needed: set[str]) -> Table:
    [operand] = node.operands
    over = [index for index in a.sizes if index not in needed]
    if node.op == "COUNT" and isinstance(operand, tree.Test):
        raise Fault("COUNT of a comparison counts every coordinate")
    if not over and not (node.op == "+" and is_contraction(scope, operand, needed)):
        raise Fault("a reduction has no index to reduce")
    if node.op.startswith("ARG") and len(over) > 1:
        raise Fault(f"{node.op} reduces one index")
    if node.op == "+" and a.dtype == "int":
        a = algebra.apply(lambda number: int(number.real), a, "long")
    return algebra.reduce(node.op, a, over)


def is_contraction(scope: Scope, node: tree.Expression, needed: set[str]) -> bool:
    match node:
        case tree.Product("*", [left, right], add="+"):
            return bool((used(scope, left) & used(scope, right)) - needed)
    return False
