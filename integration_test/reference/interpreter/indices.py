"""Which indices are reduced where, and their sizes.

Throughout, `needed` holds the indices that are needed outside the node.
"""

from collections.abc import Iterator

from . import tree
from .fault import Fault
from .scope import Scope
from .table import Sizes
from .tree import Expression


def used(scope: Scope, node: Expression) -> set[str]:
    """The indices that `node` uses outside SUM and its kin."""
    match node:
        case tree.Reduction():
            return set()
        case tree.Operation():
            return {index for operand in node.operands for index in used(scope, operand)}
        case tree.Access():
            return set(scope.indices(node))
    return {index} if (index := scope.index(node)) else set()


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
        return [(node.operands[0], needed)]

    def wanted_by(operand: Expression) -> set[str]:
        is_term = isinstance(node, tree.Union)
        return free(scope, operand, needed) if is_term else used(scope, operand)

    left, right = node.operands
    return [(left, needed | wanted_by(right)), (right, needed | wanted_by(left))]


def refuse_ambiguity(scope: Scope, root: Expression, left_side: set[str]) -> None:
    def visit(node: Expression, needed: set[str], beyond_chain: set[str]) -> None:
        if not isinstance(node, tree.Operation):
            return
        operands = operands_in_context(scope, node, needed)
        if isinstance(node, tree.Product):
            shared = free(scope, *operands[0]) & free(scope, *operands[1])
            if kept := shared & beyond_chain:
                raise Fault(f"index {min(kept)} is also used outside this product")
        for place, (operand, outside) in enumerate(operands):
            same_chain = node.chained and place == 0
            visit(operand, outside, beyond_chain if same_chain else outside - left_side)

    visit(root, left_side, set())


def accesses(node: Expression) -> Iterator[tree.Access]:
    if isinstance(node, tree.Access):
        yield node
    elif isinstance(node, tree.Operation):
        for operand in node.operands:
            yield from accesses(operand)


def index_sizes(scope: Scope, subscripted: list[tree.Access]) -> Sizes:
    """Leaves out an index whose dimensions all have unknown sizes."""
    sizes: Sizes = {}
    for access in subscripted:
        labels = scope.tensor(access.name).labels
        if len(access.subscripts) != len(labels):
            raise Fault(f"{access.name} has rank {len(labels)}")
        for index, label in zip(map(scope.index, access.subscripts), labels, strict=True):
            if index and label.size is not None:
                scope.claim(index, "index")
                if sizes.setdefault(index, label.size) != label.size:
                    raise Fault(f"index {index} has sizes {sizes[index]} and {label.size}")
    return sizes
