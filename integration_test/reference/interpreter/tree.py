"""The syntax tree."""

from dataclasses import dataclass

from .formats import Format
from .scalars import Number


class Expression:
    pass


@dataclass
class Constant(Expression):
    value: Number


@dataclass
class String(Expression):
    text: str


@dataclass
class Name(Expression):
    name: str


@dataclass
class Access(Expression):
    name: str
    subscripts: list[Expression]


@dataclass
class Literal(Expression):
    items: list[Expression]


@dataclass
class Call(Expression):
    """Of a function that the program defines."""

    name: str
    arguments: list[Expression]


@dataclass
class BuiltIn(Expression):
    """A built-in that takes whole tensors or scalars, and so binds no index."""

    name: str
    arguments: list[Expression]


@dataclass
class Operation(Expression):
    """Works entry by entry, on operands that share the statement's indices."""

    op: str
    operands: list[Expression]
    # The left operand is an earlier link of the same unparenthesised chain of products.
    chained: bool = False


class Meet(Operation):
    """Has an entry where both operands do."""


@dataclass
class Product(Operation):
    """A meet, then a reduction by `add` of the indices that nothing else needs."""

    add: str = "+"


@dataclass
class Union(Operation):
    """Has an entry where either operand does."""

    keeps_lone_side: bool = False


class Test(Operation):
    """A comparison, `&&` or `||`."""


class Function(Operation):
    """`select`, `where`, `has`, `full`, or a function of one number."""


class Reduction(Operation):
    """`SUM` and its kin. The op is the binary operation, or COUNT, ARGMIN or ARGMAX."""


@dataclass
class Along(Operation):
    """`CUMSUM`, `RANK` or `TOP`, which keep the index that they work along."""

    index: str = ""
    # How many entries `TOP` keeps.
    count: Expression | None = None


class Statement:
    pass


@dataclass
class LabelDeclaration(Statement):
    names: list[str]
    size: Expression | None


@dataclass
class ScalarDeclaration(Statement):
    name: str
    dtype: str
    value: Expression | None


@dataclass
class TensorDeclaration(Statement):
    name: str
    dtype: str
    dimensions: list[str]
    format: Format


Declaration = ScalarDeclaration | TensorDeclaration


@dataclass
class Mask:
    name: str
    complemented: bool


@dataclass
class Assignment(Statement):
    targets: list[Name | Access]
    value: Expression
    mask: Mask | None = None
    # What stands before the `=`, as in `+=` or `min=`.
    update: str = ""


@dataclass
class Effect(Statement):
    call: Expression


@dataclass
class Return(Statement):
    values: list[Expression]


@dataclass
class For(Statement):
    counter: str
    bounds: list[Expression]
    body: list[Statement]


@dataclass
class ForFound(Statement):
    counter: str
    condition: Expression
    body: list[Statement]


@dataclass
class Jump(Statement):
    """`break` or `continue`."""

    word: str


@dataclass
class While(Statement):
    condition: Expression
    body: list[Statement]


@dataclass
class If(Statement):
    condition: Expression
    then: list[Statement]
    otherwise: list[Statement]


@dataclass
class Definition:
    parameters: list[Declaration]
    body: list[Statement]
