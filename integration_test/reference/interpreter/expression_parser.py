"""Parses expressions."""

from . import tree
from .fault import Fault
from .scalars import UNARY
from .tokens import Tokens
from .tree import Expression

SUMS = ("+", "-", "@|")
PRODUCTS = ("*", ".*", "/", "./", "%", "@")
PRECEDENCE = [("||",), ("&&",), ("<", "<=", ">", ">=", "==", "!="), SUMS, PRODUCTS]
REDUCTIONS = {
    "SUM": "+",
    "MIN": "min",
    "MAX": "max",
    "COUNT": "COUNT",
    "ARGMIN": "ARGMIN",
    "ARGMAX": "ARGMAX",
}


def semiring_of(sign: str, names: list[str]) -> list[str] | None:
    return ["+", "*"] if sign in ("*", ".*") else names if len(names) == 2 else None


def binary(sign: str, names: list[str], operands: list[Expression], chained: bool) -> Expression:
    """`names` are the operations in the parentheses after `@` or `@|`."""
    op = names[-1] if names else sign.lstrip(".")
    if sign == "*" or len(names) == 2:
        return tree.Product(op, operands, chained, add=names[0] if names else "+")
    if sign in PRODUCTS:
        return tree.Meet(op, operands, chained)
    if sign in SUMS:
        return tree.Union(op, operands, keeps_lone_side=sign == "@|")
    return tree.Test(op, operands)


def along(name: str, arguments: list[Expression]) -> tree.Along:
    match name, arguments:
        case "CUMSUM" | "RANK", [operand, tree.Name(index)]:
            return tree.Along(name, [operand], index=index)
        case "TOP", [operand, tree.Name(index), count]:
            return tree.Along(name, [operand], index=index, count=count)
    raise Fault(f"wrong arguments for '{name}'")


def built_in(name: str, arguments: list[Expression]) -> Expression:
    if name == "transpose":
        return arguments[0]
    if name in ("min", "max", "complex"):
        return tree.Union(name, arguments)
    if name in ("CUMSUM", "RANK", "TOP"):
        return along(name, arguments)
    if name in ("pow", "div"):
        return tree.Meet(name, arguments)
    if name in REDUCTIONS:
        return tree.Reduction(REDUCTIONS[name], arguments)
    if name in (*UNARY, "select", "where", "has", "full"):
        return tree.Function(name, arguments)
    return tree.BuiltIn("read" if name in ("comet_read", "read_from_file") else name, arguments)


class ExpressionParser:
    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens

    def expression(self, level: int = 0) -> Expression:
        if level == len(PRECEDENCE):
            return self.unary()
        left, previous = self.expression(level + 1), None
        while self.tokens.peek() in PRECEDENCE[level]:
            sign = self.tokens.next()
            names = self.tokens.enclosed("(", self.tokens.next, ")") if sign[0] == "@" else []
            semiring = semiring_of(sign, names)
            chained = semiring is not None and semiring == previous
            left = binary(sign, names, [left, self.expression(level + 1)], chained)
            previous = semiring
        return left

    def expressions(self, opening: str, closing: str) -> list[Expression]:
        return self.tokens.enclosed(opening, self.expression, closing)

    def unary(self) -> Expression:
        if self.tokens.take("-"):
            return tree.Function("-", [self.unary()])
        if self.tokens.take("!"):
            return tree.Test("==", [self.unary(), tree.Constant(0)])
        return self.primary()

    def primary(self) -> Expression:
        token = self.tokens.peek()
        if token == "(":
            return self.parenthesized()
        if token == "[":
            return tree.Literal(self.expressions("[", "]"))
        if token == "{":
            return tree.Literal(self.expressions("{", "}"))
        if token[0] == '"':
            return tree.String(self.tokens.next()[1:-1])
        if token[0] in "0123456789." or token == "inf":
            return tree.Constant((int if token.isdigit() else float)(self.tokens.next()))
        return self.call() if self.tokens.peek(1) == "(" else self.variable()

    def parenthesized(self) -> Expression:
        self.tokens.need("(")
        inner = self.expression()
        self.tokens.need(")")
        return inner

    def call(self) -> Expression:
        name, arguments = self.tokens.next(), self.expressions("(", ")")
        if name in self.tokens.defined:
            return tree.Call(name, arguments)
        return built_in(name, arguments)

    def variable(self) -> tree.Name | tree.Access:
        if not (name := self.tokens.next()).isidentifier():
            raise Fault(f"unexpected '{name}'")
        if self.tokens.peek() == "[":
            return tree.Access(name, self.expressions("[", "]"))
        return tree.Name(name)
