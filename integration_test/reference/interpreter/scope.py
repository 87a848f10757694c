"""The names that a statement can see."""

from collections import ChainMap
from dataclasses import dataclass, field
from typing import TypeVar

from . import tree
from .fault import Fault
from .scalars import convert, require_holds
from .values import Label, Scalar, Tensor, Value

Named = TypeVar("Named", Label, Scalar, Tensor)


@dataclass
class Scope:
    names: ChainMap[str, Label | Value] = field(default_factory=ChainMap)
    # Whether each name is a scalar or an index, which holds for a whole function.
    roles: dict[str, str] = field(default_factory=dict)

    def inner(self) -> "Scope":
        return Scope(self.names.new_child(), self.roles)

    def declare(self, name: str, named: Label | Value) -> None:
        if not isinstance(named, Tensor):
            self.claim(name, "index" if isinstance(named, Label) else "scalar")
        self.names[name] = named

    def claim(self, name: str, role: str) -> None:
        if self.roles.setdefault(name, role) != role:
            raise Fault(f"'{name}' is both a scalar and an index")

    def find(self, name: str, wanted: type[Named]) -> Named:
        if not isinstance(named := self.names.get(name), wanted):
            raise Fault(f"'{name}' is not a declared {wanted.__name__.lower()}")
        return named

    def tensor(self, name: str) -> Tensor:
        return self.find(name, Tensor)

    def is_tensor(self, name: str) -> bool:
        return isinstance(self.names.get(name), Tensor)

    def index(self, node: tree.Expression) -> str | None:
        """The index that `node` is, if any. An index needs no declaration."""
        if isinstance(node, tree.Name) and not isinstance(self.names.get(node.name), Value):
            return node.name
        return None

    def indices(self, access: tree.Access) -> list[str]:
        return [index for subscript in access.subscripts if (index := self.index(subscript))]

    def put(self, name: str, value: Value) -> None:
        """Converts `value` to the type and format that `name` was declared with."""
        if isinstance(value, Tensor):
            require_holds(self.tensor(name).dtype, value.dtype)
            self.tensor(name).store(value.shape, value.exported)
        else:
            scalar = self.find(name, Scalar)
            scalar.value = convert(value.value, scalar.dtype)

    def unknown_outer_labels(self) -> list[Label]:
        outer = self.names.parents.values()
        return [named for named in outer if isinstance(named, Label) and named.size is None]
