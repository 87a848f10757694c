"""Evaluates expressions."""

import random
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from . import along, indices, tree
from .exactness import guard_operands
from .fault import Fault
from .formats import Key
from .operations import operate
from .scalars import literal_dtype
from .scope import Scope
from .sizes import index_sizes
from .subscripts import PlainSubscripts, check_place, gather, in_range
from .table import Sizes, Table, constant, tabulate
from .tree import Expression
from .values import Scalar, Tensor, Value


@dataclass
class Evaluator:
    scope: Scope
    call_function: Callable[[str, list[Value]], list[Value]]
    exact: bool
    # Of the indices in the expression at hand.
    sizes: Sizes = field(default_factory=dict)

    def table(self, node: Expression, left_side: set[str], sizes: Sizes) -> Table:
        """The value of a whole right side."""
        indices.refuse_ambiguity(self.scope, node, left_side)
        table = replace(self, sizes=sizes).evaluate(node, left_side)
        if left_over := set(table.sizes) - left_side:
            raise Fault(f"index {min(left_over)} is left over")
        return table

    def scalar(self, node: Expression) -> Scalar:
        table = self.table(node, set(), index_sizes(self.scope, node))
        return Scalar(table.dtype, table.value({}))

    def find(self, condition: Expression) -> list[int]:
        indices.refuse_ambiguity(self.scope, condition, set())
        table = replace(self, sizes=index_sizes(self.scope, condition)).evaluate(condition, set())
        if len(table.sizes) != 1:
            raise Fault(f"find needs one index left, not {len(table.sizes)}")
        return sorted(c for p in table.points(table.sizes) if table.value(p) for c in p.values())

    def whole_number(self, node: Expression) -> int:
        if isinstance(value := self.scalar(node).value, complex) or value % 1:
            raise Fault(f"{value} is not a whole number")
        return int(value)

    def coordinate(self, node: Expression, size: int) -> int:
        return in_range(self.whole_number(node), size)

    def places(self, access: tree.Access) -> list[Table]:
        return list(map(self.place, access.subscripts, self.scope.tensor(access.name).shape))

    def place(self, subscript: Expression, size: int) -> Table:
        if not (self.scope.index(subscript) or indices.is_computed(self.scope, subscript)):
            return constant(self.coordinate(subscript, size), "long")
        place = self.table(subscript, indices.used(self.scope, subscript), self.sizes)
        check_place(self.scope, subscript, place, size)
        return place

    def fixed_key(self, access: tree.Access) -> Key:
        return tuple(map(self.coordinate, access.subscripts, self.scope.tensor(access.name).shape))

    def tensor(self, node: Expression) -> Tensor:
        if not isinstance(node, tree.Name):
            raise Fault("a tensor argument is a bare name")
        return self.scope.tensor(node.name).copy()

    def value(self, node: Expression) -> Value:
        is_tensor = isinstance(node, tree.Name) and self.scope.is_tensor(node.name)
        return self.tensor(node) if is_tensor else self.scalar(node)

    def results(self, call: tree.Call) -> list[Value]:
        return self.call_function(call.name, list(map(self.value, call.arguments)))

    def access(self, node: tree.Access) -> Table:
        tensor = self.scope.tensor(node.name)
        if indices.computed(self.scope, node):
            return gather(tensor, self.places(node))
        entries, subscripts = tensor.entries, self.plain_subscripts(node)
        sizes = subscripts.point(tensor.shape)
        points = None if tensor.format.dense else map(subscripts.point, entries)
        return tabulate(sizes, tensor.dtype, lambda p: entries.get(subscripts.key(p)), points)

    def plain_subscripts(self, node: tree.Access) -> PlainSubscripts:
        pairs = zip(node.subscripts, self.scope.tensor(node.name).shape, strict=True)
        return PlainSubscripts([self.scope.index(s) or self.coordinate(s, n) for s, n in pairs])

    def evaluate(self, node: Expression, needed: set[str]) -> Table:
        match node:
            case tree.Constant(value):
                return constant(value, literal_dtype(value))
            case tree.Name():
                return self.name(node)
            case tree.Access():
                return self.access(node)
            case tree.Test("&&" | "||") if not indices.free(self.scope, node, needed):
                return self.short_circuit(node, needed)
            case tree.Operation():
                return self.operation(node, needed)
            case tree.BuiltIn():
                return self.built_in(node, needed)
            case tree.Call():
                return self.scalar_call(node)
        raise Fault(f"a {type(node).__name__.lower()} is not allowed here")

    def name(self, node: tree.Name) -> Table:
        if self.scope.index(node) and node.name in self.sizes:
            return Table({node.name: self.sizes[node.name]}, "long", rule=lambda key: key[0])
        scalar = self.scope.find(node.name, Scalar)
        return constant(scalar.value, scalar.dtype)

    def short_circuit(self, node: tree.Test, needed: set[str]) -> Table:
        operands = indices.operands_in_context(self.scope, node, needed)
        truths = (self.evaluate(*operand).value({}) for operand in operands)
        return constant(int(all(truths) if node.op == "&&" else any(truths)), "whole")

    def operation(self, node: tree.Operation, needed: set[str]) -> Table:
        in_context = indices.operands_in_context(self.scope, node, needed)
        operands = [self.evaluate(*operand) for operand in in_context]
        if node.op in ("has", "full") and self.names_missing_entry(node.operands[0]):
            operands[0] = Table({}, operands[0].dtype)
        if self.exact:
            operands = guard_operands(node.op, operands)
        if isinstance(node, tree.Along):
            return self.along(node, *operands)
        return operate(self.scope, node, operands, needed)

    def along(self, node: tree.Along, a: Table) -> Table:
        if node.count:
            return along.top(a, node.index, self.whole_number(node.count))
        return (along.rank if node.op == "RANK" else along.running_sum)(a, node.index)

    def names_missing_entry(self, node: Expression) -> bool:
        """Only `has` and `full` can tell such an A[2, 0] from 0."""
        if not isinstance(node, tree.Access) or indices.used(self.scope, node):
            return False
        return self.fixed_key(node) not in self.scope.tensor(node.name).entries

    def built_in(self, node: tree.BuiltIn, needed: set[str]) -> Table:
        match node.name, node.arguments:
            case "random", []:
                sizes = {index: self.sizes[index] for index in sorted(needed)}
                return tabulate(sizes, "double", lambda point: random.random())
            case "getTime", []:
                return constant(time.perf_counter(), "double")
            case "nnz", [tensor]:
                return constant(len(self.tensor(tensor).entries), "long")
            case "dim", [tensor, dimension]:
                shape = self.tensor(tensor).shape
                return constant(shape[self.coordinate(dimension, len(shape))], "long")
        raise Fault(f"'{node.name}' is not a function that gives a number")

    def scalar_call(self, node: tree.Call) -> Table:
        match self.results(node):
            case [Scalar(dtype, value)]:
                return constant(value, dtype)
        raise Fault(f"'{node.name}' does not return one scalar")
