"""Parses functions, declarations and statements."""

from . import tree
from .expression_parser import ExpressionParser
from .fault import Fault
from .formats import Format, named_format
from .scalars import PARTS
from .tokens import END, Tokens
from .tree import Expression, Statement

DECLARING = ("Tensor", "var", "int", "long", "float", "double")
ASSIGNERS = ("=", "+=", "-=", "*=", "/=", "min=", "max=")


def parse(source: str) -> dict[str, tree.Definition]:
    return Parser(Tokens(source)).program()


class Parser(ExpressionParser):
    enclosing_loops = 0

    def program(self) -> dict[str, tree.Definition]:
        definitions = {}
        while self.tokens.peek() != END:
            self.tokens.need("def")
            name = self.tokens.next()
            parameters = self.tokens.enclosed("(", self.declaration, ")")
            definitions[name] = tree.Definition(parameters, self.block())
        return definitions

    def block(self) -> list[Statement]:
        opening, closing = (":", "end") if self.tokens.peek() == ":" else ("{", "}")
        self.tokens.need(opening)
        body = []
        while not self.tokens.take(closing):
            if not self.tokens.take(";"):
                body.append(self.statement())
        return body

    def statement(self) -> Statement:
        if self.tokens.take("for"):
            return self.for_loop()
        if self.tokens.take("while"):
            return tree.While(self.parenthesized(), self.loop_body())
        if self.tokens.take("if"):
            return tree.If(self.parenthesized(), self.block(), self.otherwise())
        statement = self.simple_statement()
        self.tokens.need(";")
        return statement

    def for_loop(self) -> Statement:
        counter = self.tokens.next()
        self.tokens.need("in")
        if "find" not in self.tokens.defined and self.tokens.take("find"):
            return tree.ForFound(counter, self.parenthesized(), self.loop_body())
        self.tokens.need("range")
        return tree.For(counter, self.expressions("(", ")"), self.loop_body())

    def loop_body(self) -> list[Statement]:
        self.enclosing_loops += 1
        body = self.block()
        self.enclosing_loops -= 1
        return body

    def otherwise(self) -> list[Statement]:
        if not self.tokens.take("else"):
            return []
        return [self.statement()] if self.tokens.peek() == "if" else self.block()

    def simple_statement(self) -> Statement:
        declares_complex = self.tokens.peek() in PARTS and self.tokens.peek(1).isidentifier()
        if self.tokens.peek() in DECLARING or declares_complex:
            return self.declaration()
        if self.tokens.take("IndexLabel"):
            return self.labels()
        if self.tokens.take("return"):
            bare = self.tokens.peek() == ";"
            return tree.Return([] if bare else self.tokens.separated(self.expression))
        if self.tokens.peek() in ("break", "continue") and self.tokens.peek(1) == ";":
            if not self.enclosing_loops:
                raise Fault(f"'{self.tokens.peek()}' is outside a loop")
            return tree.Jump(self.tokens.next())
        return tree.Effect(self.call()) if self.tokens.peek(1) == "(" else self.assignment()

    def assignment(self) -> tree.Assignment:
        targets = self.tokens.separated(self.variable)
        if len({target.name for target in targets}) < len(targets):
            raise Fault("a name is assigned twice in one statement")
        mask = self.mask() if self.tokens.take("<") else None
        sign = self.tokens.next()
        # In `C[i]<M>= e` the mask's closing bracket and the `=` are one token.
        if mask:
            sign = self.tokens.next() if sign == ">" else sign.removeprefix(">")
        if sign in ("min", "max"):
            sign += self.tokens.next()
        if sign not in ASSIGNERS:
            raise Fault(f"expected '=', found '{sign}'")
        return tree.Assignment(targets, self.expression(), mask, sign.removesuffix("="))

    def mask(self) -> tree.Mask:
        complemented = self.tokens.take("!")
        name, *_hint = self.tokens.separated(self.tokens.next)
        return tree.Mask(name, complemented)

    def declaration(self) -> tree.Declaration:
        if self.tokens.take("Tensor"):
            return self.tensor_declaration()
        dtype = "double" if self.tokens.take("var") else self.tokens.next()
        name = self.tokens.next()
        value = self.expression() if self.tokens.take("=") else None
        return tree.ScalarDeclaration(name, dtype, value)

    def tensor_declaration(self) -> tree.TensorDeclaration:
        [dtype] = self.tokens.enclosed("<", self.tokens.next, ">")
        name = self.tokens.next()
        self.tokens.need("(")
        dimensions = self.words("[", "]")
        self.tokens.need(",")
        declaration = tree.TensorDeclaration(name, dtype, dimensions, self.format(len(dimensions)))
        self.tokens.need(")")
        return declaration

    def format(self, rank: int) -> Format:
        names = self.words("{", "}")
        order = [int(word) for word in self.words("{", "}")] if self.tokens.take(",") else []
        return named_format(names, order, rank)

    def words(self, opening: str, closing: str) -> list[str]:
        """A list in brackets, or one word without them."""
        if self.tokens.peek() != opening:
            return [self.tokens.next()]
        return self.tokens.enclosed(opening, self.tokens.next, closing)

    def labels(self) -> tree.LabelDeclaration:
        names = self.words("[", "]")
        [size] = self.tokens.enclosed("[", self.extent, "]") if self.tokens.take("=") else [None]
        return tree.LabelDeclaration(names, size)

    def extent(self) -> Expression | None:
        """A label's size: n, begin:end or begin:end:step. None for `?`."""
        first = self.bound()
        if not (first and self.tokens.take(":")):
            return first
        end = self.bound()
        step = self.expression() if self.tokens.take(":") else tree.Constant(1)
        if end is None:
            return None
        return tree.Function("floor", [tree.Meet("/", [tree.Union("-", [end, first]), step])])

    def bound(self) -> Expression | None:
        return None if self.tokens.take("?") else self.expression()
