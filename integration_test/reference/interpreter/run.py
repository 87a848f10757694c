"""Runs a program: calls, blocks and declarations."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from . import tree
from .assignment import assign, paired, read, store_result
from .evaluator import Evaluator
from .fault import Fault
from .gradients import gradient
from .output import emit
from .parser import parse
from .scalars import Number, convert
from .scope import Scope
from .tree import Statement
from .values import Label, Scalar, Tensor, UnknownSize, Value


def interpret(
    source: str, inputs: Sequence[Path], settings: Mapping[str, Number], exact: bool = False
) -> str:
    """Returns what the program prints.

    `exact` refuses one that may print more than one thing, or has a fault in a block that it skips.
    """
    run = Run(parse(source), inputs, exact)
    if "main" not in run.definitions:
        raise Fault("no function 'main'")
    run.enter("main", {name: Scalar("double", value) for name, value in settings.items()})
    return "".join(f"{line}\n" for line in run.printed)


class Jumped(Exception):
    """Carries the word `break` or `continue` to the innermost loop."""


@dataclass
class Run:
    definitions: dict[str, tree.Definition]
    inputs: Sequence[Path]
    exact: bool
    printed: list[str] = field(default_factory=list)
    # Lets arithmetic round, even if `exact`.
    rounds: bool = False

    def evaluator(self, scope: Scope) -> Evaluator:
        return Evaluator(scope, self.call, self.exact and not self.rounds)

    def call(self, name: str, arguments: list[Value]) -> list[Value]:
        names = [parameter.name for parameter in self.definitions[name].parameters]
        if len(arguments) > len(names):
            raise Fault(f"too many arguments for '{name}'")
        return self.enter(name, dict(zip(names, arguments, strict=False)))

    def enter(self, name: str, arguments: dict[str, Value]) -> list[Value]:
        scope, definition = Scope(), self.definitions[name]
        for parameter in definition.parameters:
            self.bind(scope, parameter, arguments.get(parameter.name))
        return self.block(scope, definition.body)

    def bind(self, scope: Scope, parameter: tree.Declaration, argument: Value | None) -> None:
        if isinstance(parameter, tree.TensorDeclaration):
            for label in parameter.dimensions:
                scope.names.setdefault(label, Label())
            declare_tensor(scope, parameter)
        else:
            self.declare_scalar(scope, replace(parameter, value=None) if argument else parameter)
        if argument:
            scope.put(parameter.name, argument)

    def block(self, outer: Scope, body: list[Statement]) -> list[Value]:
        scope = outer.inner()
        for position, statement in enumerate(body):
            if isinstance(statement, tree.Return):
                return list(map(self.evaluator(scope).value, statement.values))
            later = body[position + 1 :]
            try:
                self.execute(scope, statement, later)
            except Jumped:
                self.skip(scope, later)
                raise
        return []

    def execute(self, scope: Scope, statement: Statement, later: list[Statement]) -> None:
        match statement:
            case tree.LabelDeclaration():
                self.declare_labels(scope, statement)
            case tree.ScalarDeclaration():
                self.declare_scalar(scope, statement)
            case tree.TensorDeclaration():
                declare_tensor(scope, statement)
            case tree.Assignment():
                self.assign(scope, statement, later)
            case tree.Effect(tree.Call() as call):
                self.evaluator(scope).results(call)
            case tree.Effect(built_in):
                self.printed.extend(emit(self.evaluator(scope), built_in))
            case _:
                self.control(scope, statement)

    def control(self, scope: Scope, statement: Statement) -> None:
        match statement:
            case tree.For():
                counters = self.counters(scope, statement)
                self.count(scope, statement, counters, counters.start)
            case tree.ForFound():
                self.count(scope, statement, self.evaluator(scope).find(statement.condition), 0)
            case tree.Jump(word):
                raise Jumped(word)
            case tree.While():
                self.repeat(scope, statement)
            case tree.If(condition, then, otherwise):
                holds = self.holds(scope, condition)
                self.skip(scope, otherwise if holds else then)
                self.block(scope, then if holds else otherwise)

    def skip(self, scope: Scope, body: list[Statement]) -> None:
        """The compiler checks a block that never runs, so `exact` tries it out on copies."""
        if self.exact and body:
            with suppress(Jumped):
                replace(self, printed=[]).block(deepcopy(scope), body)

    def holds(self, scope: Scope, condition: tree.Expression) -> bool:
        return bool(self.evaluator(scope).scalar(condition).value)

    def goes_on(self, scope: Scope, body: list[Statement]) -> bool:
        """Runs a loop's body once."""
        try:
            self.block(scope, body)
        except Jumped as jump:
            return jump.args == ("continue",)
        return True

    def counters(self, scope: Scope, loop: tree.For) -> range:
        bounds = list(map(self.evaluator(scope).whole_number, loop.bounds))
        if bounds[2:] == [0]:
            raise Fault("a loop's step is 0")
        return range(*bounds)

    def count(
        self, outer: Scope, loop: tree.For | tree.ForFound, counters: Sequence[int], tried: int
    ) -> None:
        """With no counters, the body is skipped with `tried` for one."""
        for counter in counters or [tried]:
            scope = outer.inner()
            scope.declare(loop.counter, Scalar("long", counter))
            if not counters:
                self.skip(scope, loop.body)
            elif not self.goes_on(scope, loop.body):
                break

    def repeat(self, scope: Scope, loop: tree.While) -> None:
        holds = self.holds(scope, loop.condition)
        if not holds:
            self.skip(scope, loop.body)
        while holds:
            holds = self.goes_on(scope, loop.body) and self.holds(scope, loop.condition)

    def declare_labels(self, scope: Scope, node: tree.LabelDeclaration) -> None:
        size = self.evaluator(scope).whole_number(node.size) if node.size else None
        for name in node.names:
            scope.declare(name, Label(size))

    def declare_scalar(self, scope: Scope, node: tree.ScalarDeclaration) -> None:
        value = self.evaluator(scope).scalar(node.value).value if node.value else 0
        scope.declare(node.name, Scalar(node.dtype, convert(value, node.dtype)))

    def assign(self, scope: Scope, statement: tree.Assignment, later: list[Statement]) -> None:
        not_ours = scope.unknown_outer_labels()
        try:
            match statement.value:
                case tree.BuiltIn("grad", [tree.Call() as call, *names]):
                    for pair in paired(statement.targets, self.differentiate(scope, call, names)):
                        store_result(self.evaluator(scope), *pair)
                case _:
                    assign(self.evaluator(scope), statement, self.inputs)
        except UnknownSize as unknown:
            self.read_ahead(scope, unknown, later)
            self.assign(scope, statement, later)
        if any(label.size is not None for label in not_ours):
            raise Fault("a size must be set in its label's own block")

    def differentiate(
        self, scope: Scope, call: tree.Call, names: list[tree.Expression]
    ) -> list[Value]:
        """The value, and the gradient by each name."""
        rounding = replace(self, rounds=True)
        arguments = list(map(self.evaluator(scope).value, call.arguments))

        def objective(name: tree.Expression, moved: Value) -> float:
            given = [
                moved if a == name else v for a, v in zip(call.arguments, arguments, strict=True)
            ]
            [result] = replace(self, exact=False, printed=[]).call(call.name, given)
            assert isinstance(result, Scalar)
            return result.value.real

        return rounding.call(call.name, arguments) + [
            gradient(partial(objective, name), self.evaluator(scope).value(name), self.exact)
            for name in names
        ]

    def read_ahead(self, scope: Scope, unknown: UnknownSize, later: list[Statement]) -> None:
        """Learns a size from the next `read` that sets it, leaving that tensor's entries alone."""
        for statement in later:
            match statement:
                case tree.Assignment([target], tree.BuiltIn("read", arguments)) if (
                    scope.is_tensor(target.name)
                    and unknown.label in scope.tensor(target.name).labels
                ):
                    read(scope.tensor(target.name).copy(), arguments, self.inputs)
                    return
        raise unknown


def declare_tensor(scope: Scope, node: tree.TensorDeclaration) -> None:
    labels = [label_of(scope, dimension) for dimension in node.dimensions]
    scope.declare(node.name, Tensor(node.name, node.dtype, labels, node.format))


def label_of(scope: Scope, dimension: str) -> Label:
    if dimension == "?":
        return Label()
    return Label(int(dimension)) if dimension.isdigit() else scope.find(dimension, Label)
