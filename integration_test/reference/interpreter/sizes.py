"""The sizes of a statement's indices."""

from collections.abc import Iterator

from . import tree
from .fault import Fault
from .indices import computed, parts, used
from .scope import Scope
from .table import Sizes
from .tree import Expression
from .values import Label, known_size


def accesses(scope: Scope, node: Expression) -> Iterator[tree.Access]:
    """Those in computed subscripts too. A fixed subscript has indices of its own."""
    for part in parts(node):
        if isinstance(part, tree.Access):
            yield part
            for subscript in computed(scope, part):
                yield from accesses(scope, subscript)


def index_sizes(scope: Scope, *nodes: Expression) -> Sizes:
    """Leaves out an index whose dimensions all have unknown sizes."""
    subscripted = [access for node in nodes for access in accesses(scope, node)]
    sizes = dimension_sizes(scope, subscripted)
    bare = {index for access in subscripted for index in scope.indices(access)}
    for subscript in (s for access in subscripted for s in computed(scope, access)):
        if any(isinstance(part, tree.Reduction) for part in parts(subscript)):
            raise Fault("a computed subscript cannot hold a reduction")
        for index in sorted(used(scope, subscript) - bare):
            sizes[index] = label_size(scope, index, subscript)
    return sizes


def dimension_sizes(scope: Scope, subscripted: list[tree.Access]) -> Sizes:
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


def label_size(scope: Scope, index: str, subscript: Expression) -> int:
    if not isinstance(label := scope.names.get(index), Label):
        raise Fault(f"index {index} has no size")
    if any(is_scaled_by(scope, part, index) for part in parts(subscript)):
        raise Fault(f"label {index} is an index here; for its size, write dim")
    return known_size(label)


def is_scaled_by(scope: Scope, node: Expression, index: str) -> bool:
    """Whether `node` divides by `index`, or multiplies another index by it."""
    match node:
        case tree.Meet("%" | "div", [_, divisor]):
            return divisor == tree.Name(index)
        case tree.Meet("*", factors) | tree.Product("*", factors):
            return tree.Name(index) in factors and used(scope, node) != {index}
    return False
