"""Which indices are reduced where.

Throughout, `needed` holds the indices that are needed outside the node.
"""

from collections.abc import Iterator

from . import tree
from .fault import Fault
from .scope import Scope
from .tree import Expression


def used(scope: Scope, node: Expression) -> set[str]:
    """The indices that `node` uses outside SUM and its kin."""
    match node:
        case tree.Reduction():
            return set()
        case tree.Operation():
            return {index for operand in node.operands for index in used(scope, operand)}
        case tree.Access():
            return set(scope.indices(node)).union(*(used(scope, s) for s in computed(scope, node)))
    return {index} if (index := scope.index(node)) else set()


def parts(node: Expression) -> Iterator[Expression]:
    """`node` and its operands at any depth, but not their subscripts."""
    yield node
    if isinstance(node, tree.Operation):
        for operand in node.operands:
            yield from parts(operand)


def subscripting(scope: Scope, node: Expression) -> set[str]:
    """The indices in the subscripts of `node`'s tensors."""
    return {i for part in parts(node) if isinstance(part, tree.Access) for i in used(scope, part)}


def is_computed(scope: Scope, subscript: Expression) -> bool:
    """Neither an index name, nor a scalar on its own. `i * i` is none, as nothing there sizes i."""
    if not isinstance(subscript, tree.Operation | tree.Access):
        return False
    names = {index for part in parts(subscript) if (index := scope.index(part))}
    return bool(free(scope, subscript, set()) or names - subscripting(scope, subscript))


def computed(scope: Scope, access: tree.Access) -> list[Expression]:
    return [subscript for subscript in access.subscripts if is_computed(scope, subscript)]


def free(scope: Scope, node: Expression, needed: set[str]) -> set[str]:
    """The indices that `node` leaves unreduced."""
    if not isinstance(node, tree.Operation):
        return used(scope, node)
    sides = [free(scope, *operand) for operand in operands_in_context(scope, node, needed)]
    if isinstance(node, tree.Product):
        return (sides[0] | sides[1]) - ((sides[0] & sides[1]) - needed)
    return sides[0] & needed if isinstance(node, tree.Reduction) else set().union(*sides)


def operands_in_context(
    scope: Scope, node: tree.Operation, needed: set[str]
) -> list[tuple[Expression, set[str]]]:
    """Each operand, with the indices that are needed outside it."""
    if len(node.operands) == 1:
        return [(node.operands[0], needed | worked_along(node))]

    def wanted_by(operand: Expression) -> set[str]:
        is_term = isinstance(node, tree.Union) or node.op == "where"
        return free(scope, operand, needed) if is_term else used(scope, operand)

    wanted = list(map(wanted_by, node.operands))
    return [
        (operand, needed.union(*wanted[:place], *wanted[place + 1 :]))
        for place, operand in enumerate(node.operands)
    ]


def worked_along(node: tree.Operation) -> set[str]:
    """Inside `node`, this index counts as on the left side."""
    return {node.index} if isinstance(node, tree.Along) else set()


def refuse_ambiguity(scope: Scope, root: Expression, left_side: set[str]) -> None:
    def visit(node: Expression, needed: set[str], beyond_chain: set[str], left: set[str]) -> None:
        if not isinstance(node, tree.Operation):
            return
        operands = operands_in_context(scope, node, needed)
        if isinstance(node, tree.Product):
            shared = free(scope, *operands[0]) & free(scope, *operands[1])
            if kept := shared & beyond_chain:
                raise Fault(f"index {min(kept)} is also used outside this product")
        left = left | worked_along(node)
        for place, (operand, outside) in enumerate(operands):
            same_chain = node.chained and place == 0
            visit(operand, outside, beyond_chain if same_chain else outside - left, left)

    visit(root, left_side, set(), left_side)
